#include "Support/LiveBytesTree.h"

#include <bit>
#include <utility>

using namespace berth;

static std::pair<Interval, Interval> halvesOf(Interval interval) {
  int64_t middle = interval.begin + interval.size() / 2;
  return {{interval.begin, middle}, {middle, interval.end}};
}

LiveBytesTree::LiveBytesTree(const std::vector<int64_t> &profile)
    : all{0, int64_t(profile.size())},
      subtrees(2 * std::bit_ceil(profile.size())) {
  if (!all.empty())
    build(1, all, profile);
}

void LiveBytesTree::updateMax(size_t index) {
  subtrees[index].max =
      subtrees[index].added +
      std::max(subtrees[2 * index].max, subtrees[2 * index + 1].max);
}

void LiveBytesTree::build(size_t index, Interval covered,
                          const std::vector<int64_t> &profile) {
  if (covered.size() == 1) {
    subtrees[index] = {profile[covered.begin], profile[covered.begin]};
    return;
  }
  auto [low, high] = halvesOf(covered);
  build(2 * index, low, profile);
  build(2 * index + 1, high, profile);
  updateMax(index);
}

void LiveBytesTree::add(Interval points, int64_t bytes) {
  add(1, all, points, bytes);
}

void LiveBytesTree::add(size_t index, Interval covered, Interval points,
                        int64_t bytes) {
  if (!covered.overlaps(points))
    return;
  if (covered.intersect(points) == covered) {
    subtrees[index].added += bytes;
    subtrees[index].max += bytes;
    return;
  }
  auto [low, high] = halvesOf(covered);
  add(2 * index, low, points, bytes);
  add(2 * index + 1, high, points, bytes);
  updateMax(index);
}

int64_t LiveBytesTree::maxIn(Interval points) const {
  return all.overlaps(points) ? maxIn(1, all, points) : 0;
}

int64_t LiveBytesTree::maxIn(size_t index, Interval covered,
                             Interval points) const {
  if (covered.intersect(points) == covered)
    return subtrees[index].max;
  auto [low, high] = halvesOf(covered);
  int64_t highest = INT64_MIN;
  if (low.overlaps(points))
    highest = maxIn(2 * index, low, points);
  if (high.overlaps(points))
    highest = std::max(highest, maxIn(2 * index + 1, high, points));
  return subtrees[index].added + highest;
}
