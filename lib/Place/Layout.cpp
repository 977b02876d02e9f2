// Describes each buffer for the plan, and has the solver pack each arena.

#include "Analysis/Access.h"
#include "Analysis/Sizes.h"
#include "Place/Decision.h"
#include "Solver/Solve.h"
#include "llvm/ADT/StringSet.h"

#include <map>

using namespace mlir;
using namespace berth;

/// The name that the source gives it, if any, and otherwise its number.
static std::string nameFor(Location location, size_t number,
                           llvm::StringSet<> &taken) {
  std::string suffix = std::to_string(number);
  auto named = location->findInstanceOf<NameLoc>();
  std::string name = named ? named.getName().str() : "b" + suffix;
  while (!taken.insert(name).second)
    name += "#" + suffix;
  return name;
}

static PlannedBuffer describe(const Facts &facts, unsigned index,
                              const Fate &fate, const Policy &policy) {
  Value value = facts.aliases.origins()[index].value;
  PlannedBuffer buffer(value.getLoc(), value.getType());
  buffer.bytes = staticBytes(value.getType(), facts.layout);
  buffer.reason = fate.reason;
  buffer.isResult = facts.lifetimes.isReturned(index);
  PointSet lifetime = facts.lifetimes.of(index);
  for (PointRange range : lifetime.ranges())
    buffer.lifetime.push_back({range.first, int64_t(range.last) + 1});
  if (auto alloc = value.getDefiningOp<memref::AllocOp>())
    buffer.alignment = llvm::PowerOf2Ceil(
        std::max<uint64_t>(1, alloc.getAlignment().value_or(1)));
  if (fate.kind == Fate::Kind::Arena) {
    buffer.placement = Placement::Fixed;
    Type element = cast<MemRefType>(value.getType()).getElementType();
    buffer.alignment =
        std::max({buffer.alignment, policy.alignment,
                  elementLayout(element, facts.layout)->alignment});
  }
  return buffer;
}

/// A result takes all of the buffer that it is a view of.
static std::optional<int64_t> resultBytes(const Facts &facts) {
  std::map<unsigned, int64_t> largest;
  for (Operation *op : facts.graph.ops()) {
    if (!facts.graph.isReturn(op))
      continue;
    for (OpOperand &use : op->getOpOperands()) {
      if (!isMemRef(use.get()))
        continue;
      for (unsigned index : facts.aliases.originsOf(use.get())) {
        const Origin &origin = facts.aliases.origins()[index];
        if (!origin.isOwned())
          continue;
        std::optional<int64_t> bytes =
            staticBytes(origin.value.getType(), facts.layout);
        if (!bytes)
          return std::nullopt;
        int64_t &slot = largest[use.getOperandNumber()];
        slot = std::max(slot, *bytes);
      }
    }
  }
  int64_t total = 0;
  for (int64_t bytes : llvm::make_second_range(largest))
    total = std::min(total + bytes, maxBytes);
  return total;
}

static int64_t firstPeak(const solver::Problem &problem, int64_t maxLoad) {
  std::map<int64_t, int64_t> changes;
  for (const solver::Buffer &buffer : problem.buffers) {
    for (solver::Span span : buffer.lifetime) {
      changes[span.begin] += buffer.size;
      changes[span.end] -= buffer.size;
    }
  }
  int64_t load = 0;
  for (auto [point, change] : changes)
    if ((load += change) == maxLoad)
      return point;
  return 0;
}

static LogicalResult pack(FunctionPlan &plan, unsigned index,
                          MLIRContext *context) {
  PlannedArena &arena = plan.arenas[index];
  SmallVector<PlannedBuffer *> members;
  solver::Problem problem;
  int64_t total = 0;
  for (PlannedBuffer &buffer : plan.buffers) {
    if (buffer.arena != index)
      continue;
    members.push_back(&buffer);
    arena.alignment = std::max(arena.alignment, buffer.alignment);
    if (buffer.alignment > Policy::maxAlignment)
      return emitError(buffer.location)
             << "an alignment of " << buffer.alignment
             << " is above the limit of " << Policy::maxAlignment;
    solver::Buffer &item = problem.buffers.emplace_back();
    item.size = llvm::alignTo(*buffer.bytes, buffer.alignment);
    item.alignment = buffer.alignment;
    for (Interval interval : buffer.lifetime)
      item.lifetime.push_back({interval.begin, interval.end});
    if ((total += item.size + item.alignment) >= maxBytes)
      return emitError(buffer.location)
             << "with this " << buffer.type << ", the buffers of '" << plan.name
             << "' pass the limit of 2^60 bytes";
  }

  solver::Options options;
  options.threads = context->getNumThreads();
  solver::Solution solution = solver::solve(problem, options);
  for (auto [buffer, offset] : llvm::zip(members, solution.offsets))
    buffer->offset = offset;
  arena.bytes = solution.height;
  arena.maxLoad = solution.maxLoad;
  arena.proven = solution.proven;
  arena.peak = firstPeak(problem, solution.maxLoad);
  return success();
}

LogicalResult berth::layOut(const Facts &facts, const PlaceOptions &options,
                            Decision &decision) {
  FunctionOpInterface function = facts.graph.function();
  FunctionPlan &plan = decision.plan;
  plan.name = function.getName();
  plan.isPublic = function.isPublic();
  plan.resultBytes = resultBytes(facts);

  llvm::StringSet<> names;
  for (auto [index, fate] : llvm::enumerate(decision.fates)) {
    if (fate.kind == Fate::Kind::Borrowed)
      continue;
    PlannedBuffer buffer = describe(facts, index, fate, options.policy);
    if (buffer.bytes == maxBytes)
      return emitError(buffer.location)
             << buffer.type << " passes the limit of 2^60 bytes";
    buffer.name = nameFor(buffer.location, plan.buffers.size(), names);
    if (fate.kind == Fate::Kind::Arena) {
      Attribute space = cast<MemRefType>(buffer.type).getMemorySpace();
      if (!plan.arenaIn(space))
        plan.arenas.push_back({space});
      buffer.arena = plan.arenaIn(space) - plan.arenas.data();
    }
    plan.buffers.push_back(std::move(buffer));
    decision.buffers.push_back(facts.aliases.origins()[index].value);
  }

  for (unsigned index = 0; index < plan.arenas.size(); ++index)
    if (failed(pack(plan, index, function.getContext())))
      return failure();
  return success();
}
