#include "Placement/Assign/Describe.h"

#include "Analysis/Sizes/ByteSize.h"
#include "Dialect/Marks.h"

#include <map>

using namespace mlir;
using namespace berth;

/// Returns the largest size of `buffer`, if that is a constant.
static std::optional<int64_t> maxBytesOf(Value buffer,
                                         const FunctionAnalyses &analyses) {
  if (const Reservation *reservation = analyses.reservations.lookup(buffer))
    return reservation->constantBytes();
  return staticBytes(buffer.getType(), analyses.layout);
}

/// Returns the result that `user` makes in the result `argument`, or copies to
/// it, if any.
static Value resultWrittenBy(Operation *user, Value argument) {
  if (auto view = dyn_cast<memref::ReinterpretCastOp>(user))
    return view;
  auto copy = dyn_cast<memref::CopyOp>(user);
  return copy && copy.getTarget() == argument ? copy.getSource() : Value();
}

/// Returns the size of a result argument. A dynamic one is as large as the
/// result that is made in it, or copied to it.
static std::optional<int64_t>
resultArgumentBytesOf(Value argument, const FunctionAnalyses &analyses) {
  auto type = cast<MemRefType>(argument.getType());
  for (Operation *user : argument.getUsers()) {
    if (type.hasStaticShape())
      break;
    Value result = resultWrittenBy(user, argument);
    auto resultType = result ? dyn_cast<MemRefType>(result.getType()) : nullptr;
    if (!resultType)
      continue;
    SmallVector<int64_t> shape;
    for (int64_t dim = 0; dim < resultType.getRank(); ++dim)
      shape.push_back(analyses.sizes.maximumOf({result, dim})
                          .value_or(ShapedType::kDynamic));
    type = MemRefType::get(shape, type.getElementType());
  }
  return staticBytes(type, analyses.layout);
}

/// Returns the size of all results. A result takes all of the buffer that it is
/// a view of.
static std::optional<int64_t> resultBytesOf(ArrayRef<Value> resultArguments,
                                            const FunctionAnalyses &analyses) {
  std::map<unsigned, int64_t> largestByResult;
  for (OpOperand *use : analyses.returnedMemRefs()) {
    for (unsigned index : analyses.pointsTo.originsOf(use->get())) {
      const Origin &origin = analyses.pointsTo.origins()[index];
      if (!origin.isOwned() && origin.kind != Origin::Kind::Unknown)
        continue;
      std::optional<int64_t> bytes = maxBytesOf(origin.value, analyses);
      if (!bytes)
        return std::nullopt;
      int64_t &largest = largestByResult[use->getOperandNumber()];
      largest = std::max(largest, *bytes);
    }
  }
  int64_t total = 0;
  for (Value argument : resultArguments) {
    std::optional<int64_t> bytes = resultArgumentBytesOf(argument, analyses);
    if (!bytes)
      return std::nullopt;
    total = std::min(total + *bytes, maxBytes);
  }
  for (int64_t bytes : llvm::make_second_range(largestByResult))
    total = std::min(total + bytes, maxBytes);
  return total;
}

FunctionPlan berth::describeFunction(const FunctionAnalyses &analyses) {
  FunctionOpInterface function = analyses.graph.function();
  FunctionPlan plan;
  plan.name = function.getName();
  plan.isPublic = function.isPublic();
  plan.isRecursive = analyses.model.recursive;
  SmallVector<Value> resultArguments;
  for (Value argument : function.getArguments())
    if (plan.isPublic && marks::result.isOn(argument))
      resultArguments.push_back(argument);
  plan.resultBytes = resultBytesOf(resultArguments, analyses);
  plan.resultsAreArguments = !resultArguments.empty();
  return plan;
}

PlannedBuffer berth::describeBuffer(unsigned origin,
                                    const StorageChoice &choice,
                                    const FunctionAnalyses &analyses) {
  Value value = analyses.pointsTo.origins()[origin].value;
  PlannedBuffer buffer(value.getLoc(), value.getType());
  buffer.bytes = maxBytesOf(value, analyses);
  buffer.reason = choice.reason;
  buffer.isResult = analyses.lifetimes.isReturned(origin);
  buffer.workspaceOf = marks::frame.get(value).value_or("");
  PointSet lifetime = analyses.lifetimes.lifetimeOf(origin);
  for (PointRange range : lifetime.ranges())
    buffer.lifetime.push_back({range.first, int64_t(range.last) + 1});

  auto alloc = value.getDefiningOp<memref::AllocOp>();
  if (choice.storage != StorageClass::Arena) {
    if (alloc)
      buffer.alignment = llvm::PowerOf2Ceil(
          std::max<uint64_t>(1, alloc.getAlignment().value_or(1)));
    return buffer;
  }
  buffer.alignment = analyses.alignmentOf(alloc);
  if (marks::slot.get(value).value_or(1) > 1)
    buffer.placement = PlacementKind::Rotating;
  else
    buffer.placement =
        buffer.bytes ? PlacementKind::Fixed : PlacementKind::Symbolic;
  return buffer;
}

std::vector<PlannedBuffer>
berth::describeHeapContainers(const FlowGraph &graph) {
  std::vector<PlannedBuffer> buffers;
  for (Operation *op : graph.ops()) {
    bool isTape = marks::tape.isOn(op);
    std::optional<StringRef> reason =
        (isTape ? marks::tape : marks::sequence).get(op);
    if (!reason || op->getNumResults() != 1 ||
        !isa<MemRefType>(op->getResultTypes()[0]))
      continue;
    PlannedBuffer &buffer =
        buffers.emplace_back(op->getLoc(), op->getResultTypes()[0]);
    buffer.name = (isTape ? "heap tape " : "heap sequence ") +
                  std::to_string(buffers.size());
    buffer.reason = *reason;
    buffer.lifetime.push_back(
        {graph.pointsOf(op).first,
         int64_t(graph.pointsOf(graph.ops().back()).last) + 1});
  }
  return buffers;
}
