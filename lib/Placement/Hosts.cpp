// Finds the results whose memory is at hand from the start of a call, and says
// which buffers may lie in them.

#include "Analysis/Access.h"
#include "Analysis/Sizes/ByteSize.h"
#include "Builders/StockOps.h"
#include "Dialect/Marks.h"
#include "Placement/Decision.h"
#include "Placement/Shift.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace berth;

/// For each result, all that may be returned as it. Empty if the function has a
/// way out that returns nothing.
static SmallVector<OriginSet> returnedOrigins(const Facts &facts) {
  FunctionOpInterface function = facts.graph.function();
  SmallVector<OriginSet> results(function.getNumResults());
  for (Block &block : function.getFunctionBody()) {
    if (block.back().getNumSuccessors())
      continue;
    if (!isa<func::ReturnOp>(block.back()))
      return {};
    for (auto [origins, value] : llvm::zip(results, block.back().getOperands()))
      if (isMemRef(value))
        origins |= facts.pointsTo.originsOf(value);
  }
  return results;
}

/// Whether no value may be either one of `origins` or another buffer. None of
/// them then needs a free, or stands in the way of another's.
static bool keepToThemselves(const OriginSet &origins, const Facts &facts) {
  return llvm::all_of(facts.pointsTo.values(), [&](Value value) {
    const OriginSet &possible = facts.pointsTo.originsOf(value);
    return !possible.intersects(origins) || origins.contains(possible);
  });
}

static int64_t lengthOf(ArrayRef<PointRange> ranges) {
  int64_t length = 0;
  for (PointRange range : ranges)
    length += range.last - range.first + 1;
  return length;
}

static std::optional<Host> hostOnHeap(unsigned result, const OriginSet &origins,
                                      const Facts &facts,
                                      const Decision &decision) {
  Host host;
  host.result = result;
  host.origins = origins;
  SmallVector<PointRange> ranges;
  for (unsigned origin : origins) {
    memref::AllocOp alloc = facts.placeable(origin, decision);
    if (!alloc || !alloc.getType().hasStaticShape() ||
        facts.alignmentOf(alloc) > Policy::maxAlignment ||
        facts.graph.unorderedParentOf(alloc) ||
        facts.lifetimes.outlivesNextInstance(origin) ||
        !facts.pointsTo.origins()[origin].tables.empty() || isTable(alloc) ||
        (host.bytes && spaceOf(alloc) != host.memorySpace))
      return std::nullopt;
    int64_t bytes = staticBytes(alloc.getType(), facts.layout).value_or(0);
    if (!bytes)
      return std::nullopt;
    host.memorySpace = spaceOf(alloc);
    host.bytes = std::max(host.bytes, bytes);
    host.alignment = std::max(host.alignment, facts.alignmentOf(alloc));
    PointSet lifetime = facts.lifetimes.of(origin);
    llvm::append_range(ranges, lifetime.ranges());
  }
  host.lifetime = PointSet(ranges);
  bool takeTurns = lengthOf(ranges) == lengthOf(host.lifetime.ranges());
  if (!host.bytes || !takeTurns || !keepToThemselves(origins, facts))
    return std::nullopt;
  return host;
}

/// The caller reads the result, so it is live to the end from the first op of
/// the function's body that uses it, or else from the first branch.
static PointSet lifetimeOf(BlockArgument result, const FlowGraph &graph) {
  Block *entry = result.getOwner();
  Point first = graph.pointsOf(&entry->back()).first;
  SmallVector<Value> views = {result};
  while (!views.empty()) {
    for (Operation *user : views.pop_back_val().getUsers()) {
      auto view = dyn_cast<ViewLikeOpInterface>(user);
      if (view && isMemoryEffectFree(user) && isMemRef(view.getViewDest()))
        views.push_back(view.getViewDest());
      else if (Operation *outer = entry->findAncestorOpInBlock(*user))
        first = std::min(first, graph.pointsOf(outer).first);
    }
  }
  return PointSet({{first, graph.segments().back().points.last}});
}

static std::optional<Host> hostInArgument(BlockArgument argument,
                                          const Facts &facts) {
  auto result = facts.graph.function().getArgAttrOfType<IntegerAttr>(
      argument.getArgNumber(), marks::result);
  auto type = dyn_cast<MemRefType>(argument.getType());
  if (!result || !type || !type.hasStaticShape() ||
      !type.getLayout().isIdentity() ||
      !type.getElementType().isIntOrIndexOrFloat())
    return std::nullopt;
  Host host;
  host.result = result.getValue().getLimitedValue(UINT_MAX);
  host.argument = argument;
  host.memorySpace = type.getMemorySpace();
  host.bytes = staticBytes(type, facts.layout).value_or(0);
  host.alignment = facts.options.policy.alignmentIn(host.memorySpace);
  host.lifetime = lifetimeOf(argument, facts.graph);
  return host.bytes ? std::optional(host) : std::nullopt;
}

std::vector<Host> berth::findHosts(const Facts &facts,
                                   const Decision &decision) {
  auto function = dyn_cast<func::FuncOp>(*facts.graph.function());
  if (facts.options.level < OptLevel::O2 || !function || !function.isPublic())
    return {};
  std::vector<Host> hosts;
  // A result is known by its number, so only one host may have each.
  DenseSet<int64_t> numbers;
  auto add = [&](std::optional<Host> host) {
    if (host && numbers.insert(host->result).second)
      hosts.push_back(std::move(*host));
  };
  for (BlockArgument argument : function.getArguments())
    add(hostInArgument(argument, facts));

  SmallVector<OriginSet> results = returnedOrigins(facts);
  OriginSet seen, repeated;
  for (const OriginSet &origins : results) {
    repeated |= seen & origins;
    seen |= origins;
  }
  for (auto [result, origins] : llvm::enumerate(results))
    if (!origins.empty() && !origins.intersects(repeated))
      add(hostOnHeap(result, origins, facts, decision));
  llvm::sort(hosts, [](const Host &a, const Host &b) {
    return std::pair(b.bytes, a.result) < std::pair(a.bytes, b.result);
  });
  return hosts;
}

bool berth::admits(const Host &host, Value buffer, const Facts &facts) {
  if (!host.argument)
    return true;
  // There is no view of a typed memref with another type of element.
  auto alloc = buffer.getDefiningOp<memref::AllocOp>();
  return alloc.getType().getElementType() ==
             cast<MemRefType>(host.argument.getType()).getElementType() &&
         facts.alignmentOf(alloc) <= host.alignment &&
         !marks::slot.isOn(alloc) && canShift(buffer);
}
