// The order of the steps on tensors: check, fold, convert signatures, inline,
// expand the ops that cannot be bufferized, and reorder.

#include "Builders/RegionOps.h"
#include "Conversion/Sequences/CSignatures.h"
#include "Conversion/Sequences/Checks.h"
#include "Conversion/Sequences/ReorderUses.h"
#include "Conversion/Sequences/Sequence.h"
#include "Conversion/Sequences/Split.h"
#include "Dialect/Marks.h"
#include "Transforms/Boundary/Entry.h"
#include "Transforms/Boundary/Inline.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace berth;

/// Folds the dialect's ops, and the arithmetic that their positions come from.
static void foldSequenceOps(ModuleOp module) {
  SetVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isSequenceOp(op))
      ops.insert(op);
  });
  for (size_t i = 0; i < ops.size(); ++i)
    for (Value operand : ops[i]->getOperands())
      if (Operation *op = operand.getDefiningOp();
          op && operand.getType().isIntOrIndex() &&
          (isa_and_nonnull<arith::ArithDialect>(op->getDialect()) ||
           isa<tensor::ExtractOp>(op)))
        ops.insert(op);
  GreedyRewriteConfig config;
  config.setStrictness(GreedyRewriteStrictness::ExistingOps)
      .enableConstantCSE(false)
      .setScope(&module.getBodyRegion());
  (void)applyOpPatternsGreedily(ops.getArrayRef(), {}, config);
}

static void expandConstruct(ConstructOp construct) {
  ImplicitLocOpBuilder builder(construct.getLoc(), construct);
  Value seq = EmptyOp::create(builder, construct.getType());
  for (Value element : construct.getElements())
    seq = InsertOp::create(builder, seq.getType(), element, seq,
                           /*position=*/Value());
  construct.replaceAllUsesWith(seq);
  construct.erase();
}

/// Whether a callee has a container in its signature, or makes an element. A
/// pool serves only one function, and so does each choice between a copy and a
/// move.
static bool isWorthInlining(const FunctionModel &model) {
  FunctionOpInterface function = model.function;
  auto makesElement = [](Operation *call) {
    return llvm::any_of(call->getUses(), [](OpOperand &use) {
      return isa<ShapedType>(use.get().getType()) &&
             isa<InsertOp, StoreOp, ConstructOp>(use.getOwner());
    });
  };
  return llvm::any_of(function.getArgumentTypes(), isContainerType) ||
         llvm::any_of(function.getResultTypes(), isContainerType) ||
         llvm::any_of(model.calls, makesElement);
}

static LogicalResult markImmutableArguments(ModuleOp module,
                                            const CompileOptions &options) {
  FailureOr<FunctionOpInterface> entry = checkedEntry(module, options);
  if (failed(entry))
    return failure();
  module.walk([&](func::FuncOp function) {
    BitVector donated = function == *entry
                            ? donatedArguments(*entry, options)
                            : BitVector(function.getNumArguments());
    for (auto [i, type] : llvm::enumerate(function.getArgumentTypes()))
      if (function.isPublic() && isa<TensorType>(type) && !donated[i] &&
          !function.getArgAttr(
              i, bufferization::BufferizationDialect::kWritableAttrName))
        marks::immutable.set(MarkSite::argument(function, i));
  });
  return success();
}

LogicalResult berth::prepareSequences(ModuleOp module,
                                      const CompileOptions &options) {
  if (failed(sequence::checkContainerUsers(module)))
    return failure();
  foldSequenceOps(module);
  if (failed(sequence::checkPositions(module)) ||
      failed(sequence::convertCSignatures(module)))
    return failure();
  if (options.level != OptLevel::O0 &&
      inlineCalls(module, Program(module), isWorthInlining))
    foldSequenceOps(module);

  module.walk([](Operation *op) {
    if (auto construct = dyn_cast<ConstructOp>(op))
      expandConstruct(construct);
    else if (auto split = dyn_cast<SplitOp>(op))
      sequence::expandSplit(split);
    else if (auto select = dyn_cast<arith::SelectOp>(op);
             select && isContainer(select))
      turnIntoBranch(select);
  });
  sequence::reorderUses(module);
  return markImmutableArguments(module, options);
}
