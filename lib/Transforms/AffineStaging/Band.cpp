// What a band allows, and what one choice of tiles takes and costs.

#include "Transforms/AffineStaging/Band.h"

#include <numeric>

using namespace mlir;
using namespace berth::staging;

constexpr size_t maxLoops = 12;
/// The tile by which accesses are grouped.
constexpr int64_t probeSize = 4;
/// In the innermost loop, longer tiles are whole numbers of this many elements.
constexpr int64_t lanes = 8;

SmallVector<const Node *> berth::staging::bandAt(const Nest &nest,
                                                 const Node &loop) {
  SmallVector<const Node *> band;
  auto isKnownOutside = [&](const Form &form) {
    return form.isKnown() && llvm::all_of(form.terms(), [&](Form::Term term) {
             const VariableInfo &info = nest.variables[term.first];
             return info.loop || info.position < loop.position;
           });
  };
  for (const Node *node = &loop; node->loop && band.size() < maxLoops;) {
    const VariableInfo &info = nest.variables[*node->loop];
    bool carriesValues = node->op->getNumResults();
    if (!info.isDense || (carriesValues && !band.empty()) ||
        !llvm::all_of(
            llvm::concat<const Form>(info.range.lows, info.range.highs),
            isKnownOutside))
      break;
    band.push_back(node);
    if (carriesValues || node->blocks.front().size() != 1)
      break;
    node = &node->blocks.front().front();
  }
  return band;
}

/// The variables that bear on where `group` lies, or on whether it is written.
static llvm::SmallDenseSet<Variable>
moversOf(const Nest &nest, const Group &group, const Scope &whole) {
  llvm::SmallDenseSet<Variable> movers;
  auto add = [&](const Form &form) {
    movers.insert_range(llvm::make_first_range(form.terms()));
  };
  for (unsigned index : group.accesses) {
    const Access &access = nest.accesses[index];
    llvm::for_each(access.subscripts, add);
    for (Variable loop : llvm::reverse(access.loops)) {
      const Bounds &range = nest.variables[loop].range;
      auto bounds = llvm::concat<const Form>(range.lows, range.highs);
      // A tile of such a loop may be empty.
      if (access.isWrite && llvm::any_of(bounds, [&](const Form &form) {
            return llvm::any_of(form.terms(), [&](Form::Term term) {
              return whole.contains(term.first);
            });
          }))
        movers.insert(loop);
      if (movers.contains(loop))
        llvm::for_each(bounds, add);
    }
  }
  return movers;
}

Band::Band(const Nest &nest, Dependences &dependences, const Node &loop,
           ArrayRef<unsigned> accesses, bool inTiles)
    : nest(nest), dependences(dependences), root(loop) {
  Scope whole(nest, root.position);
  for (const Node *node : bandAt(nest, loop)) {
    loops.push_back(*node->loop);
    hulls.push_back(whole.hullOf(loops));
  }
  Sizes probe(loops.size());
  for (unsigned i = 0; i < loops.size(); ++i) {
    findLadder(i);
    if (inTiles && ladders[i].size() > probeSize)
      probe[i] = probeSize;
  }
  findReversals();
  allGroups = findGroups(dependences, root, accesses, scopeOf(probe),
                         /*needsGain=*/false);
  for (const Group &group : allGroups) {
    llvm::SmallDenseSet<Variable> all = moversOf(nest, group, whole);
    llvm::SmallBitVector &own = movers.emplace_back();
    for (Variable variable : loops)
      own.push_back(all.contains(variable));
  }
}

/// Sizes that leave no short tile at the end.
void Band::findLadder(unsigned loop) {
  Scope whole(nest, root.position);
  const VariableInfo &info = nest.variables[loops[loop]];
  Sizes &ladder = ladders.emplace_back();
  int64_t most = whole.mostCount(info.range).value_or(INT64_MAX);
  double typical = whole.typicalCount(hulls[loop]).value_or(info.trips);
  int64_t trips = std::min({typical, double(most), 0x1p30});
  int64_t unit = 1;
  if (loop + 1 == loops.size()) {
    int64_t factor = 0;
    for (unsigned access : root.accesses())
      for (const Form &subscript : nest.accesses[access].subscripts)
        factor = std::gcd(factor, subscript.factorOf(loops[loop]));
    unit = lanes / std::gcd(lanes, factor);
  }
  if (!hulls[loop].lows.empty() && !hulls[loop].highs.empty()) {
    for (int64_t tiles = 1; tiles < 2 * trips; tiles += 1 + tiles / 8) {
      int64_t size = llvm::divideCeil(trips, tiles);
      size = size > unit ? llvm::alignTo(size, unit) : size;
      if (size < most && !llvm::is_contained(ladder, size))
        ladder.push_back(size);
    }
  }
  llvm::sort(ladder);
  ladder.push_back(0);
}

void Band::findReversals() {
  reverses.assign(loops.size(), llvm::SmallBitVector(loops.size()));
  for (unsigned p = 0; p + 1 < loops.size(); ++p)
    for (unsigned a : root.accesses())
      for (unsigned b : nest.arrayOf(a).accesses)
        if (root.firstAccess <= b && b < root.endAccess &&
            dependences.isCarried(a, b, root.depth + p))
          for (unsigned q = p + 1; q < loops.size(); ++q)
            if (!reverses[p][q] &&
                dependences.isCarried(a, b, root.depth + p, root.depth + q))
              reverses[p].set(q);
}

Scope Band::scopeOf(const Sizes &sizes) const {
  Scope scope(nest, root.position);
  for (auto [loop, size, hull] : llvm::zip(loops, sizes, hulls))
    if (size)
      scope.tile(loop, size, hull);
  return scope;
}

const Footprint *Band::footprintOf(unsigned group, Sizes sizes) {
  for (auto [loop, size] : llvm::enumerate(sizes))
    size = movers[group][loop] ? size : 0;
  auto [entry, isNew] = footprints.try_emplace({group, sizes});
  if (isNew)
    entry->second = staging::footprintOf(allGroups[group], scopeOf(sizes));
  return entry->second ? &*entry->second : nullptr;
}

std::optional<int64_t> Band::leastBytes(unsigned group) {
  const Footprint *footprint = footprintOf(
      group, llvm::map_to_vector<8>(
                 ladders, [](const Sizes &ladder) { return ladder.front(); }));
  if (!footprint)
    return std::nullopt;
  return footprint->elements * nest.arrays[allGroups[group].array].elementBytes;
}

/// Whether its bounds are the same in each iteration of the band's other loops.
bool Band::isRegular(unsigned loop) const {
  return hulls[loop] == nest.variables[loops[loop]].range;
}

/// How many tiles `loop` typically has inside the `outer` ones; the last counts
/// by how full it is.
double Band::tilesOf(unsigned loop, Sizes outer, int64_t size, Bounds *range) {
  if (isRegular(loop))
    outer.clear();
  auto [entry, isNew] = spans.try_emplace({loop, outer});
  auto &[hull, span] = entry->second;
  if (isNew) {
    Scope scope = scopeOf(outer);
    hull = scope.hullOf(ArrayRef(loops).take_front(loop + 1));
    hull.intersect(hulls[loop]);
    scope.simplify(hull);
    span = scope.typicalCount(hull).value_or(nest.variables[loops[loop]].trips);
  }
  if (range)
    *range = hull;
  return std::max(1.0, span / double(size));
}

/// Whether the transfers of one tile may run while its neighbours are computed.
bool Band::mayOverlap(unsigned group, const Footprint &footprint,
                      ArrayRef<unsigned> tiled, const Sizes &sizes) const {
  const Group &own = allGroups[group];
  size_t accesses = 0;
  bool isWritten = false;
  for (unsigned access : nest.arrays[own.array].accesses) {
    if (access < root.firstAccess || access >= root.endAccess)
      continue;
    ++accesses;
    isWritten |= nest.accesses[access].isWrite;
  }
  if (!isWritten)
    return true;
  auto parts = [&](unsigned loop, const Form &low, const Form &high) {
    std::optional<int64_t> span = (high - low).asConstant();
    Form step = Form(low.factorOf(nest.tileOf(loops[loop]))) * sizes[loop];
    return span && *span < std::abs(step.constant()) && step.isKnown() &&
           step.constant() &&
           llvm::all_of(
               tiled,
               [&](unsigned other) {
                 return other == loop ||
                        !low.factorOf(nest.tileOf(loops[other]));
               });
  };
  return accesses == own.accesses.size() &&
         llvm::all_of(tiled, [&](unsigned loop) {
           for (const Side &side : footprint.room)
             for (const Form &low : side.range.lows)
               for (const Form &high : side.range.highs)
                 if (parts(loop, low, high))
                   return true;
           return false;
         });
}

/// Says whether the dependences allow them.
bool Band::listTileLoops(const Choice &choice, bool withRanges,
                         TileLoops &tiled) {
  Sizes outer(loops.size());
  for (unsigned loop : choice.order) {
    if (!choice.sizes[loop])
      continue;
    for (unsigned p = 0; p < loop; ++p)
      if (reverses[p][loop] && outer[p] != 1)
        return false;
    tiled.tiles.push_back(
        tilesOf(loop, outer, choice.sizes[loop],
                withRanges ? &tiled.ranges.emplace_back() : nullptr));
    tiled.loops.push_back(loop);
    outer[loop] = choice.sizes[loop];
  }
  return true;
}

/// How many of the innermost of a level's `own` loops become one that is double
/// buffered. They do only if the inner ones are the same each time.
size_t Band::countOverlapped(ArrayRef<Member> members, ArrayRef<unsigned> own,
                             const Sizes &sizes) const {
  auto overlapping = [&](size_t count) {
    return llvm::count_if(members, [&](Member member) {
      return mayOverlap(member.first, *member.second, own.take_back(count),
                        sizes);
    });
  };
  auto most = overlapping(1);
  if (!most)
    return 0;
  size_t count = 1;
  while (count < own.size() && isRegular(own[own.size() - count]) &&
         overlapping(count + 1) == most)
    ++count;
  return count;
}

/// Adds the buffers and the transfers of `members`, which are staged inside the
/// tile loops `around`. `level` may be null.
void Band::addLevel(ArrayRef<Member> members, ArrayRef<unsigned> around,
                    ArrayRef<double> tiles, size_t overlapped,
                    const Sizes &sizes, Tally &tally, Level *level) const {
  double steps = 1;
  for (double count : tiles.take_back(overlapped))
    steps *= std::ceil(count);

  int64_t tags = 0;
  bool waits = false;
  for (auto [group, footprint] : members) {
    bool overlaps =
        overlapped &&
        mayOverlap(group, *footprint, around.take_back(overlapped), sizes);
    double all = 1, full = 1;
    for (auto [loop, count] : llvm::zip(around, tiles)) {
      all *= std::ceil(count);
      full *= movers[group][loop] ? count : std::ceil(count);
    }
    unsigned slots = 1;
    for (const auto *transfer : {&footprint->fetch, &footprint->writeBack}) {
      if (!*transfer)
        continue;
      double moved = full * (*transfer)->bytes;
      tally.bytes += full * (*transfer)->mostBytes;
      tally.cost += moved * (1 + costs::waiting / (overlaps ? steps : 1)) +
                    all * ((*transfer)->starts * costs::start +
                           (*transfer)->rows * costs::row);
      slots += overlaps;
      tags += overlaps ? (*transfer)->mostStarts : 0;
      waits |= !overlaps;
    }
    tally.live += room.taken(slots * footprint->elements *
                             nest.arrays[allGroups[group].array].elementBytes);
    if (level)
      level->buffers.push_back({&allGroups[group], footprint, slots});
  }
  tally.live += room.takenByTags(tags);
  tally.peak = std::max(tally.peak, tally.live + room.takenByTags(waits));
}

void Band::weigh(Choice &choice, Tiling *tiling) {
  choice.peak = INT64_MAX;
  choice.cost = choice.bytes = HUGE_VAL;
  TileLoops tiled;
  if (!listTileLoops(choice, /*withRanges=*/tiling != nullptr, tiled))
    return;

  // By the number of tile loops around them.
  SmallVector<SmallVector<Member, 4>, 8> groups(tiled.loops.size() + 1);
  for (unsigned group : chosen) {
    size_t depth = tiled.loops.size();
    while (depth && !movers[group][tiled.loops[depth - 1]])
      --depth;
    groups[depth].emplace_back(group, footprintOf(group, choice.sizes));
    if (!groups[depth].back().second)
      return;
  }
  // A tile loop inside all buffers would serve nothing.
  while (groups.back().empty())
    groups.pop_back();

  Tally tally;
  for (size_t begin = 0, depth = 0; depth < groups.size(); ++depth) {
    if (groups[depth].empty())
      continue;
    ArrayRef<unsigned> around = ArrayRef(tiled.loops).take_front(depth);
    size_t overlapped = 0;
    if (depth && choice.overlap != Overlap::None &&
        (choice.overlap == Overlap::All || depth + 1 == groups.size()))
      overlapped = countOverlapped(groups[depth], around.drop_front(begin),
                                   choice.sizes);

    Level *level = tiling ? &tiling->levels.emplace_back() : nullptr;
    addLevel(groups[depth], around, ArrayRef(tiled.tiles).take_front(depth),
             overlapped, choice.sizes, tally, level);
    if (level) {
      level->overlapped = overlapped;
      for (size_t i = begin; i < depth; ++i)
        level->loops.push_back(
            {loops[around[i]], choice.sizes[around[i]], tiled.ranges[i]});
    }
    begin = depth;
  }
  choice.peak = tally.peak;
  choice.cost = tally.cost;
  choice.bytes = tally.bytes;
  if (tiling) {
    tiling->bytes = tally.live;
    tiling->cost = tally.cost;
  }
}
