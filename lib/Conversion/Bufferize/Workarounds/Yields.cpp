#include "Conversion/Bufferize/Workarounds/Yields.h"

#include "Conversion/Bufferize/Copies.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;

/// Returns the tensors made within `body` whose buffer `tensor` may have with
/// no write in between. Where there is one, upstream sees the conflict.
static SetVector<Value> unchangedSources(Value tensor, Region &body,
                                         bufferization::AnalysisState &state) {
  SetVector<Value> sources;
  auto add = [&](Value value) {
    if (isa<TensorType>(value.getType()) && value.getDefiningOp() &&
        body.isAncestor(value.getParentRegion()))
      sources.insert(value);
  };
  add(tensor);
  for (size_t next = 0; next < sources.size();) {
    Value source = sources[next++];
    Operation *op = source.getDefiningOp();
    // Whether these write is not known before the analysis.
    if (isa<CallOpInterface, LoopLikeOpInterface>(op)) {
      llvm::for_each(op->getOperands(), add);
      continue;
    }
    for (const auto &alias : state.getAliasingOpOperands(source))
      if (!state.bufferizesToMemoryWrite(*alias.opOperand))
        add(alias.opOperand->get());
  }
  return sources;
}

void berth::separateYields(ModuleOp module) {
  bufferization::BufferizationOptions options;
  bufferization::AnalysisState state(options);
  module.walk([&](scf::YieldOp yield) {
    if (!isa<scf::ForOp, scf::WhileOp>(yield->getParentOp()) ||
        yield->getNumOperands() < 2)
      return;
    DenseSet<Value> yielded;
    for (OpOperand &use : yield->getOpOperands()) {
      if (!isa<RankedTensorType>(use.get().getType()))
        continue;
      SetVector<Value> sources =
          unchangedSources(use.get(), *yield->getParentRegion(), state);
      OpBuilder builder(yield);
      if (llvm::any_of(sources,
                       [&](Value source) { return yielded.contains(source); }))
        use.set(copyOfTensor(builder, use.get()));
      else
        yielded.insert_range(sources);
    }
  });
}
