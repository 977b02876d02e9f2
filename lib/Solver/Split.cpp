// One sweep over time joins the buffers that meet, and a second finds the
// sections: the maximal cliques of the spans. Cost: nearly linear in the spans.

#include "Solver/Split.h"

#include <numeric>

namespace berth::solver {
namespace {

/// The bytes of a buffer that an item will stand for.
struct Piece {
  uint32_t buffer;
  Bytes low, high;
};

/// A piece begins or ends a span.
struct Event {
  uint32_t piece;
  bool begins;
};

class DisjointSets {
public:
  explicit DisjointSets(size_t count) : parents(count) {
    std::iota(parents.begin(), parents.end(), 0);
  }
  uint32_t find(uint32_t i) {
    while (parents[i] != i)
      i = parents[i] = parents[parents[i]];
    return i;
  }
  void join(uint32_t a, uint32_t b) { parents[find(a)] = find(b); }

private:
  std::vector<uint32_t> parents;
};

class Splitter {
public:
  explicit Splitter(const Problem &problem);
  Split run();

private:
  void joinPiecesThatMeet();
  void addItems(uint32_t piece, Part &part);

  const Problem &problem;
  /// Those of one buffer follow each other.
  std::vector<Piece> pieces;
  /// In order of time. At one time, spans end before others begin.
  std::vector<Event> events;
  DisjointSets sets{0};
  std::vector<ItemId> itemOfPiece;
  Split split;
};

Splitter::Splitter(const Problem &problem) : problem(problem) {
  std::vector<Keyed> begins, ends;
  pieces.reserve(problem.buffers.size());
  begins.reserve(problem.buffers.size());
  ends.reserve(problem.buffers.size());
  std::vector<Span> spans;
  auto getBytes = [](const auto &it) { return std::pair(it.low, it.high); };
  for (uint32_t i = 0; i < problem.buffers.size(); ++i) {
    spans.clear();
    for (Span span : problem.buffers[i].lifetime) {
      span.high = std::min(span.high, problem.buffers[i].size);
      if (span.low < span.high)
        spans.push_back(span);
    }
    std::ranges::sort(spans, {}, getBytes);
    size_t first = pieces.size();
    for (const Span &span : spans) {
      if (pieces.size() == first || getBytes(pieces.back()) != getBytes(span))
        pieces.push_back({i, span.low, span.high});
      begins.emplace_back(toKey(span.begin), pieces.size() - 1);
      ends.emplace_back(toKey(span.end), pieces.size() - 1);
    }
  }

  radixSort(begins);
  radixSort(ends);
  events.reserve(2 * ends.size());
  auto next = begins.begin();
  for (auto [time, piece] : ends) {
    for (; next != begins.end() && next->first < time; ++next)
      events.push_back({next->second, true});
    events.push_back({piece, false});
  }
}

void Splitter::joinPiecesThatMeet() {
  sets = DisjointSets(pieces.size());
  for (uint32_t i = 1; i < pieces.size(); ++i)
    if (pieces[i].buffer == pieces[i - 1].buffer)
      sets.join(i, i - 1);
  Bytes load = 0;
  uint32_t last = 0;
  for (auto [piece, begins] : events) {
    Bytes size = pieces[piece].high - pieces[piece].low;
    if (!begins) {
      load -= size;
      continue;
    }
    if (load > 0)
      sets.join(piece, last);
    last = piece;
    load += size;
    split.maxLoad = std::max(split.maxLoad, load);
  }
}

/// Adds all the pieces of this one's buffer, in bytes.
void Splitter::addItems(uint32_t piece, Part &part) {
  uint32_t index = pieces[piece].buffer;
  const Buffer &buffer = problem.buffers[index];
  uint32_t first = piece;
  uint32_t last = piece;
  while (first > 0 && pieces[first - 1].buffer == index)
    --first;
  while (last + 1 < pieces.size() && pieces[last + 1].buffer == index)
    ++last;
  for (uint32_t i = first; i <= last; ++i) {
    itemOfPiece[i] = part.items.size();
    part.items.push_back(
        {.size = pieces[i].high - pieces[i].low,
         .alignment = buffer.alignment,
         .padding = pieces[i].high - buffer.size,
         .ranges = {},
         .buffer = index,
         .shift = pieces[i].low,
         .pin = buffer.pin ? *buffer.pin + pieces[i].low : noOffset,
         .piecesBefore = static_cast<ItemId>(i - first),
         .piecesAfter = static_cast<ItemId>(last - i)});
  }
}

/// `std::gcd`, but quick in the usual case that it changes nothing.
void keepCommonFactor(Bytes &factor, Bytes other) {
  if (factor != 1 && factor != other && other != 0)
    factor = std::gcd(factor, other);
}

/// Takes the items from bytes to units. Every offset is a multiple of the gcd
/// of the alignments and shifts, so sizes can be padded to that. Rounding every
/// offset down to a multiple of the unit then keeps a packing valid.
void chooseUnit(Part &part) {
  Bytes grain = 0;
  for (const Item &item : part.items) {
    keepCommonFactor(grain, item.alignment);
    keepCommonFactor(grain, item.shift);
  }
  Bytes unit = 0;
  for (Item &item : part.items) {
    Bytes padding = grain == 1 ? 0 : (grain - item.size % grain) % grain;
    item.padding += padding;
    item.size += padding;
    keepCommonFactor(unit, item.size);
    keepCommonFactor(unit, item.shift);
    keepCommonFactor(unit, item.isPinned() ? item.pin : 0);
  }
  for (Bytes before = 1; before != unit;) {
    before = unit;
    for (const Item &item : part.items)
      if (unit % item.alignment != 0)
        unit = std::gcd(unit, item.alignment);
  }
  part.unit = unit;
  if (unit == 1)
    return;
  for (Item &item : part.items) {
    item.size /= unit;
    item.shift /= unit;
    item.alignment = std::max<Units>(item.alignment / unit, 1);
    if (item.isPinned())
      item.pin /= unit;
  }
}

Split Splitter::run() {
  joinPiecesThatMeet();
  std::vector<uint32_t> sizeOfSet(pieces.size());
  for (uint32_t piece = 0; piece < pieces.size(); ++piece)
    ++sizeOfSet[sets.find(piece)];

  std::vector<int32_t> partOfSet(pieces.size(), -1);
  itemOfPiece.assign(pieces.size(), -1);
  bool rising = false;
  for (auto [piece, begins] : events) {
    uint32_t set = sets.find(piece);
    if (partOfSet[set] < 0) {
      partOfSet[set] = split.parts.size();
      split.parts.emplace_back().items.reserve(sizeOfSet[set]);
    }
    Part &part = split.parts[partOfSet[set]];
    if (itemOfPiece[piece] < 0)
      addItems(piece, part);
    if (rising && !begins)
      part.loads.push_back(0);
    rising = begins;

    std::vector<Range> &ranges = part.items[itemOfPiece[piece]].ranges;
    SectionId next = part.loads.size();
    if (!begins)
      ranges.back().end = next;
    else if (ranges.empty() || ranges.back().end < next)
      ranges.push_back({next, next});
  }
  for (Part &part : split.parts) {
    chooseUnit(part);
    sumLoads(part, part.loads.size());
  }
  return std::move(split);
}

} // namespace

Split splitIntoParts(const Problem &problem) { return Splitter(problem).run(); }

} // namespace berth::solver
