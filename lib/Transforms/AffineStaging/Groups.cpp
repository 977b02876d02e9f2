#include "Transforms/AffineStaging/Groups.h"

#include "Transforms/AffineStaging/Footprint.h"

#include <set>

using namespace mlir;
using namespace berth::staging;

/// How far back a load looks for a store that covers it.
constexpr unsigned maxStoresTried = 8;
/// Past this many groups, an array has just one.
constexpr size_t maxGroups = 64;

namespace {
class Grouper {
public:
  Grouper(Dependences &dependences, ArrayRef<Node> nodes, const Scope &probe,
          bool needsGain)
      : nest(probe.nest), dependences(dependences), probe(probe),
        whole(nest, nodes.front().position), depth(nodes.front().depth),
        needsGain(needsGain) {}

  /// `accesses` are all to one array.
  std::vector<Group> run(ArrayRef<unsigned> accesses) {
    array = nest.accesses[accesses.front()].array;
    parts.clear();
    addParts(accesses);
    joinWhere([&](Part &, Part &) { return parts.size() > maxGroups; });
    for (bool isJoined = true; isJoined;) {
      joinWhere([&](Part &a, Part &b) {
        return pays(volume(probe.unite(a.box, b.box)),
                    volume(a.box) + volume(b.box));
      });
      isJoined = joinWhere([&](Part &a, Part &b) {
        bool clashes = clash(a, b);
        a.isForced |= clashes;
        return clashes;
      });
    }
    std::vector<Group> groups;
    groups.reserve(parts.size());
    for (Part &part : parts)
      groups.push_back(describe(part));
    return groups;
  }

private:
  struct Part {
    SmallVector<unsigned> accesses;
    Box box;
    std::optional<Box> written;
    bool isForced = false;
  };

  double volume(const Box &box) const {
    return mostElements(probe, nest.arrays[array], box);
  }

  bool pays(double together, double apart) const {
    return together < HUGE_VAL &&
           (needsGain ? together < apart : together <= apart);
  }

  void join(Part &to, const Part &from) const {
    to.accesses.append(from.accesses);
    to.box = probe.unite(to.box, from.box);
    if (from.written)
      to.written =
          to.written ? whole.unite(*to.written, *from.written) : from.written;
    to.isForced |= from.isForced;
  }

  bool joinWhere(function_ref<bool(Part &, Part &)> test) {
    size_t before = parts.size();
    for (size_t i = 0; i < parts.size(); ++i) {
      for (size_t j = i + 1; j < parts.size();) {
        if (test(parts[i], parts[j])) {
          join(parts[i], parts[j]);
          parts.erase(parts.begin() + j);
        } else {
          ++j;
        }
      }
    }
    return parts.size() < before;
  }

  bool differByConstants(unsigned a, unsigned b) const {
    return llvm::all_of_zip(
        nest.accesses[a].subscripts, nest.accesses[b].subscripts,
        [](const Form &x, const Form &y) { return x.terms() == y.terms(); });
  }

  /// The accesses of an unrolled loop fill a box together, though no two do.
  void addParts(ArrayRef<unsigned> accesses) {
    std::vector<std::vector<Part>> families;
    for (unsigned index : accesses) {
      const Access &access = nest.accesses[index];
      Part part{{index}, probe.boxOf(access), {}};
      if (access.isWrite)
        part.written = whole.boxOf(access);
      auto family = llvm::find_if(families, [&](std::vector<Part> &members) {
        return differByConstants(members.front().accesses.front(), index);
      });
      if (family == families.end()) {
        families.push_back({part});
        continue;
      }
      auto same = llvm::find_if(*family, [&](const Part &member) {
        return nest.accesses[member.accesses.front()].subscripts ==
               access.subscripts;
      });
      if (same == family->end())
        family->push_back(part);
      else
        join(*same, part);
    }
    for (std::vector<Part> &family : families) {
      Part all = family.front();
      double apart = volume(all.box);
      for (const Part &member : llvm::drop_begin(family)) {
        join(all, member);
        apart += volume(member.box);
      }
      if (pays(volume(all.box), apart))
        parts.push_back(all);
      else
        llvm::append_range(parts, family);
    }
  }

  bool feeds(const Part &from, const Part &to) {
    for (unsigned store : from.accesses)
      if (nest.accesses[store].isWrite)
        for (unsigned load : to.accesses)
          if (!nest.accesses[load].isWrite &&
              dependences.mayFollow(store, load, depth))
            return true;
    return false;
  }

  bool clash(const Part &a, const Part &b) {
    ArrayRef<Variable> loops = nest.accesses[a.accesses.front()].loops;
    return (a.written && b.written &&
            dependences.mayMeet(*a.written, *b.written,
                                loops.take_front(depth))) ||
           feeds(a, b) || feeds(b, a);
  }

  /// Whether each element that `load` reads has just been written by `store`.
  bool covers(const Access &store, const Access &load) const {
    Operation *before = store.op, *after = nullptr;
    for (; !after; before = after ? before : before->getParentOp())
      after = before->getBlock()->findAncestorOpInBlock(*load.op);
    if (before == after)
      return false;
    Scope both(nest, nest.positions.at(before));
    std::optional<Box> written = both.exactBoxOf(store, Scope::pointOf(store));
    return written && both.covers(*written, both.boxOf(load));
  }

  /// Widens the point of `store` by its neighbours along one dimension.
  Box startOf(const Access &store, ArrayRef<unsigned> stores) const {
    Box start = Scope::pointOf(store);
    for (auto [dimension, side] : llvm::enumerate(start)) {
      std::set<int64_t> offsets;
      for (unsigned index : stores) {
        const Access &other = nest.accesses[index];
        SmallVector<Form, 4> rest = other.subscripts;
        rest[dimension] = side.phase;
        if (auto offset =
                (other.subscripts[dimension] - side.phase).asConstant();
            offset && rest == store.subscripts &&
            other.op->getBlock() == store.op->getBlock())
          offsets.insert(*offset);
      }
      auto next = offsets.upper_bound(0);
      if (next == offsets.end())
        continue;
      int64_t last = side.stride = *next;
      while (offsets.contains(last + side.stride))
        last += side.stride;
      side.range.highs = {side.phase + last};
      break;
    }
    return start;
  }

  Group describe(Part &part) const {
    llvm::sort(part.accesses);
    Group group;
    group.array = array;
    group.accesses = part.accesses;
    group.written = part.written.value_or(Box());
    group.isForced = part.isForced;
    group.isPrivate = nest.arrays[array].isPrivate && !depth &&
                      part.accesses == nest.arrays[array].accesses;
    SmallVector<unsigned> stores;
    for (unsigned index : part.accesses) {
      const Access &access = nest.accesses[index];
      if (access.isWrite)
        stores.push_back(index);
      else if (llvm::none_of(ArrayRef(stores).take_back(maxStoresTried),
                             [&](unsigned store) {
                               return covers(nest.accesses[store], access);
                             }))
        group.needy.push_back(index);
    }
    for (unsigned store : stores)
      group.stores.push_back({store, startOf(nest.accesses[store], stores)});
    return group;
  }

  const Nest &nest;
  Dependences &dependences;
  const Scope &probe;
  Scope whole;
  unsigned depth;
  bool needsGain;
  unsigned array = 0;
  std::vector<Part> parts;
};
} // namespace

std::vector<Group> berth::staging::findGroups(Dependences &dependences,
                                              ArrayRef<Node> nodes,
                                              ArrayRef<unsigned> accesses,
                                              const Scope &probe,
                                              bool needsGain) {
  std::map<unsigned, SmallVector<unsigned>> byArray;
  for (unsigned access : accesses)
    if (probe.nest.arrayOf(access).obstacle.empty())
      byArray[probe.nest.accesses[access].array].push_back(access);
  Grouper grouper(dependences, nodes, probe, needsGain);
  std::vector<Group> groups;
  for (const auto &[array, own] : byArray)
    llvm::append_range(groups, grouper.run(own));
  return groups;
}
