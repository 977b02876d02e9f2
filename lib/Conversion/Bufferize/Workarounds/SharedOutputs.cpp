#include "Conversion/Bufferize/Workarounds/SharedOutputs.h"

#include "Conversion/Bufferize/Copies.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"

using namespace mlir;
using namespace berth;

static bool isInsertedBack(tensor::ExtractSliceOp slice) {
  return llvm::any_of(slice.getSource().getUsers(), [&](Operation *user) {
    auto insert = dyn_cast<tensor::ParallelInsertSliceOp>(user);
    return insert && insert.getDest() == slice.getSource() &&
           (insert.isSameAs(slice, isEqualConstantIntOrValue) ||
            ValueBoundsConstraintSet::areEquivalentSlices(
                slice.getContext(), HyperrectangularSlice(slice),
                HyperrectangularSlice(insert))
                .value_or(false));
  });
}

void berth::guardSharedOutputs(ModuleOp module) {
  bufferization::BufferizationOptions options;
  bufferization::AnalysisState state(options);
  SmallVector<OpOperand *> uses;
  module.walk([&](scf::ForallOp loop) {
    for (Value shared : loop.getRegionOutArgs())
      llvm::append_range(uses, llvm::make_pointer_range(shared.getUses()));
  });
  for (OpOperand *use : uses) {
    Operation *user = use->getOwner();
    OpBuilder builder(user);
    if (auto slice = dyn_cast<tensor::ExtractSliceOp>(user)) {
      if (!isInsertedBack(slice))
        copyIfWritten(slice, state);
    } else if (!isa<tensor::ParallelInsertSliceOp>(user) &&
               !onlyReads(*use, state)) {
      use->set(copyOfTensor(builder, use->get()));
    }
  }
}
