#include "Placement/Assign/ReusableOutputs.h"

#include "Analysis/Access.h"
#include "Analysis/Sizes/ByteSize.h"
#include "Analysis/Views.h"
#include "Builders/MemRefTypes.h"
#include "Dialect/Marks.h"
#include "Placement/Rewrite/LayoutOffsets.h"
#include "Placement/Trace.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace berth;

/// Traces why the result that is made at `location` is no reusable output.
static std::nullopt_t declineOutput(Location location, const char *reason) {
  traceDeclined("reusing a result", location, reason);
  return std::nullopt;
}

/// Returns the origins that may be returned as each result. Returns nothing if
/// the function can be left by another op than a return.
static SmallVector<OriginSet>
findReturnedOrigins(const FunctionAnalyses &analyses) {
  FunctionOpInterface function = analyses.graph.function();
  SmallVector<OriginSet> results(function.getNumResults());
  for (Block &block : function.getFunctionBody()) {
    if (block.back().getNumSuccessors())
      continue;
    if (!isa<func::ReturnOp>(block.back()))
      return {};
    for (auto [origins, value] : llvm::zip(results, block.back().getOperands()))
      if (isMemRef(value))
        origins |= analyses.pointsTo.originsOf(value);
  }
  return results;
}

/// Whether some value may be either one of `origins` or another buffer. If none
/// may, those origins need no free, and stand in the way of no other's.
static bool sharesValueWithOthers(const OriginSet &origins,
                                  const PointsTo &pointsTo) {
  return llvm::any_of(pointsTo.values(), [&](Value value) {
    const OriginSet &possible = pointsTo.originsOf(value);
    return possible.intersects(origins) && !origins.contains(possible);
  });
}

static int64_t countPoints(ArrayRef<PointRange> ranges) {
  int64_t count = 0;
  for (PointRange range : ranges)
    count += range.last - range.first + 1;
  return count;
}

/// Returns why the buffer of `origin` cannot be allocated on entry, or null.
static const char *whyNotAllocateOnEntry(unsigned origin,
                                         const FunctionAnalyses &analyses,
                                         const StorageAssignment &assignment) {
  memref::AllocOp alloc = placeableAllocOf(origin, analyses, assignment);
  if (!alloc || !alloc.getType().hasStaticShape())
    return "it is no static allocation that Berth manages";
  if (!staticBytes(alloc.getType(), analyses.layout).value_or(0))
    return "it is empty";
  if (analyses.alignmentOf(alloc) > Policy::maxAlignment)
    return "its alignment is above the limit";
  if (analyses.graph.unorderedParentOf(alloc))
    return "it is made in an unordered region";
  if (analyses.lifetimes.outlivesNextInstance(origin))
    return "several of its instances are live at once";
  if (!analyses.pointsTo.origins()[origin].tables.empty() || isTable(alloc))
    return "it is a memref table, or is stored in one";
  return nullptr;
}

static std::optional<ReusableOutput>
describeHeapOutput(unsigned result, const OriginSet &origins,
                   const FunctionAnalyses &analyses,
                   const StorageAssignment &assignment) {
  ReusableOutput output;
  output.result = result;
  output.origins = origins;
  SmallVector<PointRange> ranges;
  Location location = analyses.graph.function().getLoc();
  for (unsigned origin : origins) {
    Value value = analyses.pointsTo.origins()[origin].value;
    if (value)
      location = value.getLoc();
    if (const char *reason =
            whyNotAllocateOnEntry(origin, analyses, assignment))
      return declineOutput(location, reason);
    if (output.bytes && spaceOf(value) != output.memorySpace)
      return declineOutput(location, "the result has several memory spaces");
    auto alloc = value.getDefiningOp<memref::AllocOp>();
    output.memorySpace = spaceOf(alloc);
    output.bytes =
        std::max(output.bytes, *staticBytes(alloc.getType(), analyses.layout));
    output.alignment = std::max(output.alignment, analyses.alignmentOf(alloc));
    PointSet lifetime = analyses.lifetimes.lifetimeOf(origin);
    llvm::append_range(ranges, lifetime.ranges());
  }
  output.lifetime = PointSet(ranges);
  if (countPoints(ranges) != countPoints(output.lifetime.ranges()))
    return declineOutput(location,
                         "two buffers that it may be are live at once");
  if (sharesValueWithOthers(origins, analyses.pointsTo))
    return declineOutput(location, "it shares a value with another buffer");
  return output;
}

/// Returns the lifetime of a result argument. The caller reads it, so it is
/// live to the end: from the first op of the function's body that uses it, or
/// else from the first branch.
static PointSet lifetimeOfResultArgument(BlockArgument result,
                                         const FlowGraph &graph) {
  Block *entry = result.getOwner();
  Point first = graph.pointsOf(&entry->back()).first;
  SmallVector<Value> views = {result};
  while (!views.empty()) {
    for (OpOperand &use : views.pop_back_val().getUses()) {
      Operation *user = use.getOwner();
      std::optional<ViewInfo> view = viewThrough(use);
      if (view && user->getNumResults() == 1 && isMemoryEffectFree(user))
        views.push_back(view->result);
      else if (Operation *outer = entry->findAncestorOpInBlock(*user))
        first = std::min(first, graph.pointsOf(outer).first);
    }
  }
  return PointSet({{first, graph.lastPoint()}});
}

static std::optional<ReusableOutput>
describeArgumentOutput(BlockArgument argument,
                       const FunctionAnalyses &analyses) {
  std::optional<int64_t> result = marks::result.get(argument);
  auto type = dyn_cast<MemRefType>(argument.getType());
  if (!result || !type)
    return std::nullopt;
  if (!type.hasStaticShape() || !type.getLayout().isIdentity())
    return declineOutput(argument.getLoc(), "it is not static and dense");
  if (!type.getElementType().isIntOrIndexOrFloat())
    return declineOutput(argument.getLoc(), "its elements are not scalars");
  ReusableOutput output;
  output.bytes = staticBytes(type, analyses.layout).value_or(0);
  if (!output.bytes)
    return declineOutput(argument.getLoc(), "it is empty");
  output.result = std::min<uint64_t>(*result, UINT_MAX);
  output.argument = argument;
  output.memorySpace = type.getMemorySpace();
  output.alignment = analyses.options.policy.alignmentIn(output.memorySpace);
  output.lifetime = lifetimeOfResultArgument(argument, analyses.graph);
  return output;
}

std::vector<ReusableOutput>
berth::findReusableOutputs(const FunctionAnalyses &analyses,
                           const StorageAssignment &assignment) {
  auto function = dyn_cast<func::FuncOp>(*analyses.graph.function());
  if (analyses.options.level < OptLevel::O2 || !function ||
      !function.isPublic())
    return {};
  std::vector<ReusableOutput> outputs;
  // A result is known by its number, so only one output may have each.
  DenseSet<int64_t> numbers;
  auto add = [&](std::optional<ReusableOutput> output) {
    if (output && numbers.insert(output->result).second)
      outputs.push_back(std::move(*output));
  };
  for (BlockArgument argument : function.getArguments())
    add(describeArgumentOutput(argument, analyses));

  SmallVector<OriginSet> results = findReturnedOrigins(analyses);
  OriginSet seen, returnedTwice;
  for (const OriginSet &origins : results) {
    returnedTwice |= seen & origins;
    seen |= origins;
  }
  for (auto [result, origins] : llvm::enumerate(results)) {
    if (origins.intersects(returnedTwice))
      declineOutput(function.getLoc(), "two results may be the same buffer");
    else if (!origins.empty())
      add(describeHeapOutput(result, origins, analyses, assignment));
  }
  llvm::sort(outputs, [](const ReusableOutput &a, const ReusableOutput &b) {
    return std::pair(b.bytes, a.result) < std::pair(a.bytes, b.result);
  });
  return outputs;
}

const char *berth::whyNotInOutput(memref::AllocOp alloc,
                                  const ReusableOutput &output,
                                  const FunctionAnalyses &analyses) {
  // An output that the function allocates is made of bytes, and takes any view.
  if (!output.argument)
    return nullptr;
  if (alloc.getType().getElementType() !=
      cast<MemRefType>(output.argument.getType()).getElementType())
    return "the result argument has another element type";
  if (analyses.alignmentOf(alloc) > output.alignment)
    return "the result argument is less aligned";
  if (marks::slot.isOn(alloc))
    return "it is a slot, which is known by its base pointer";
  if (!acceptsLayoutOffset(alloc))
    return "its type, or one of its users, takes no offset in the layout";
  return nullptr;
}
