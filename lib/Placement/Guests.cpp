// The hosts and the arena are packed as one block, whose height the solver
// lowers: the hosts at the bottom, each pinned for as long as it is live, and
// the arena on top. Above each host is a wall that is always live, so that no
// buffer lies in two. A buffer that some host does not admit is also live at a
// time of its own, after the function's end, at which that host is too.
//
// Holes below the walls often keep the height above its bound, and the search
// would then use all its budget, so it gets a small one.

#include "Placement/Guests.h"

#include "Builders/StockOps.h"
#include "Support/LiveBytes.h"

using namespace mlir;
using namespace berth;
using solver::Bytes;
using solver::Span;

constexpr solver::Work budget = 20'000'000;
/// Each wall meets every buffer, which bounds how many we can afford.
constexpr size_t maxHosts = 64;
/// So that the block stays within the solver's limit.
constexpr Bytes maxHostBytes = Bytes(1) << 52;

static bool meets(ArrayRef<Span> spans, const PointSet &points) {
  return llvm::any_of(spans, [&](Span span) {
    const auto *next = llvm::partition_point(
        points.ranges(), [&](PointRange r) { return r.last < span.begin; });
    return next != points.ranges().end() && next->first < span.end;
  });
}

namespace {
/// A host, as a part of the block.
struct Room {
  const Host *host = nullptr;
  /// The buffers that it could take, each by itself, and those that it cannot
  /// though the solver would find room for them.
  BitVector possible, barred;
  Bytes base = 0;
};

class Lodging {
public:
  Lodging(const Facts &facts, Packed &arena, Decision &decision)
      : facts(facts), arena(arena), decision(decision),
        buffers(arena.problem.buffers), anywhere(buffers.size()) {
    options.threads = facts.graph.function().getContext()->getNumThreads();
    options.budget = budget;
  }

  void run(ArrayRef<Host> hosts) {
    for (const Host &host : hosts)
      if (rooms.size() < maxHosts && host.bytes <= maxHostBytes &&
          host.memorySpace == spaceOf(decision.buffers[arena.members[0]]))
        addRoom(host);
    if (rooms.empty())
      return;
    floor = leastArena();
    if (floor >= arena.solution.height)
      return;
    // Sizes are rounded up, so a buffer as large as a host fits only if the
    // host's is too. That is sound as long as only padding sticks out.
    solve(/*roundsUp=*/true);
    if (sticksOut())
      solve(/*roundsUp=*/false);

    Packed rest = packTheRest();
    if (rest.solution.height >= arena.solution.height)
      return;
    decision.plan.savedByResults +=
        arena.solution.height - rest.solution.height;
    for (const Room &room : rooms)
      moveInto(room);
    arena = std::move(rest);
  }

private:
  PlannedBuffer &planned(size_t index) const {
    return decision.plan.buffers[arena.members[index]];
  }

  void addRoom(const Host &host) {
    Room room{&host, BitVector(buffers.size()), BitVector(buffers.size())};
    Bytes rounded = llvm::alignTo(host.bytes, host.alignment);
    for (auto [index, buffer] : llvm::enumerate(buffers)) {
      if (buffer.size && meets(buffer.lifetime, host.lifetime))
        continue;
      if (*planned(index).bytes <= host.bytes &&
          admits(host, decision.buffers[arena.members[index]], facts))
        room.possible.set(index);
      else if (buffer.size <= rounded)
        room.barred.set(index);
    }
    anywhere |= room.possible;
    if (room.possible.any())
      rooms.push_back(std::move(room));
  }

  /// The max load of the buffers that no host can take.
  Bytes leastArena() const {
    LiveBytes loads;
    for (auto [index, buffer] : llvm::enumerate(buffers))
      if (!anywhere[index])
        for (Span span : buffer.lifetime)
          loads.add(span.begin, span.end, buffer.size);
    return loads.peak().load;
  }

  void solve(bool roundsUp) {
    solver::Problem block = arena.problem;
    solver::Time end = facts.graph.segments().back().points.last + 1;
    Bytes unit = 1;
    for (const solver::Buffer &buffer : buffers)
      unit = std::max(unit, buffer.alignment);
    BitVector barred(buffers.size());
    auto ownTime = [&](solver::Time index) {
      return Span{end + index, end + index + 1};
    };

    base = 0;
    for (Room &room : rooms) {
      const Host &host = *room.host;
      Bytes size = roundsUp ? llvm::alignTo(host.bytes, host.alignment)
                            : llvm::alignDown(host.bytes, host.alignment);
      room.base = base;
      base = llvm::alignTo(base + size + 1, std::max(unit, host.alignment));
      std::vector<Span> taken;
      for (PointRange range : host.lifetime.ranges())
        taken.push_back({range.first, solver::Time(range.last) + 1});
      for (unsigned index : room.barred.set_bits())
        taken.push_back(ownTime(index));
      barred |= room.barred;
      block.buffers.push_back({size, 1, std::move(taken), room.base});
      block.buffers.push_back({base - room.base - size,
                               1,
                               {{0, ownTime(buffers.size()).begin}},
                               room.base + size});
    }
    for (unsigned index : barred.set_bits())
      block.buffers[index].lifetime.push_back(ownTime(index));
    // One that is never used takes no room, but must lie within something.
    for (auto [index, buffer] : llvm::enumerate(buffers)) {
      if (buffer.size && !buffer.lifetime.empty())
        continue;
      const Room *room = llvm::find_if(
          rooms, [&](const Room &other) { return other.possible[index]; });
      block.buffers[index].pin = room == rooms.end() ? base : room->base;
      block.buffers[index].lifetime.clear();
    }
    // This one only tells the solver how low it can hope to get.
    block.buffers.push_back({floor, 1, {}, base});
    offsets = solver::solve(block, options).offsets;
    offsets.resize(buffers.size());
  }

  /// Null for the arena.
  const Room *roomOf(size_t index) const {
    if (offsets[index] >= base)
      return nullptr;
    return std::prev(llvm::partition_point(
        rooms, [&](const Room &room) { return room.base <= offsets[index]; }));
  }

  bool sticksOut() const {
    return llvm::any_of(llvm::seq(buffers.size()), [&](size_t index) {
      const Room *room = roomOf(index);
      return room && offsets[index] - room->base + *planned(index).bytes >
                         room->host->bytes;
    });
  }

  /// Solving it by itself gives the arena its max load and its proof.
  Packed packTheRest() const {
    Packed rest;
    std::vector<Bytes> found;
    Bytes height = 0;
    for (auto [index, buffer] : llvm::enumerate(buffers)) {
      if (roomOf(index))
        continue;
      rest.members.push_back(arena.members[index]);
      rest.problem.buffers.push_back(buffer);
      found.push_back(offsets[index] - base);
      height = std::max(height, found.back() + buffer.size);
    }
    rest.solution = solver::solve(rest.problem, options);
    if (height < rest.solution.height) {
      rest.solution.offsets = std::move(found);
      rest.solution.height = height;
      rest.solution.proven = height == rest.solution.lowerBound;
    }
    return rest;
  }

  void moveInto(const Room &room) {
    Host host = *room.host;
    bool hasGuests = false;
    for (unsigned index : room.possible.set_bits()) {
      if (roomOf(index) != &room)
        continue;
      hasGuests = true;
      PlannedBuffer &guest = planned(index);
      guest.arena.reset();
      guest.inResult = {host.result, offsets[index] - room.base};
      guest.reason += "; it lies in result " + std::to_string(host.result) +
                      " while that is not live";
      host.alignment = std::max(host.alignment, guest.alignment);
    }
    if (hasGuests)
      decision.hosts.push_back(std::move(host));
  }

  const Facts &facts;
  Packed &arena;
  Decision &decision;
  ArrayRef<solver::Buffer> buffers;
  solver::Options options;
  /// From the bottom up.
  SmallVector<Room, 2> rooms;
  /// The buffers that some room could take.
  BitVector anywhere;
  /// No arena is smaller.
  Bytes floor = 0;
  /// Where in the block the arena starts, and each buffer.
  Bytes base = 0;
  std::vector<Bytes> offsets;
};
} // namespace

void berth::lodgeGuests(const Facts &facts, ArrayRef<Host> hosts, Packed &arena,
                        Decision &decision) {
  if (arena.solution.height)
    Lodging(facts, arena, decision).run(hosts);
}
