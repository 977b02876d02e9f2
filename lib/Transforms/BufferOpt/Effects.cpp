#include "Transforms/BufferOpt/Effects.h"

#include "Analysis/Access.h"
#include "Analysis/Transfers.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;

bool bufferopt::onlyReadsAndWrites(Operation *op) {
  if (op->getNumRegions())
    return isa<linalg::LinalgOp, scf::ForOp, scf::IfOp, scf::IndexSwitchOp,
               scf::ParallelOp, scf::ReduceOp, scf::ForallOp, scf::InParallelOp,
               affine::AffineForOp, affine::AffineIfOp,
               affine::AffineParallelOp, memref::AllocaScopeOp>(op);
  return !isa<CallOpInterface, SymbolOpInterface>(op) && !startsTransfer(op) &&
         onlyAccessesOperands(op);
}

bool bufferopt::readsWhereItWrites(linalg::LinalgOp op, OpOperand &input) {
  if (op.getNumDpsInits() != 1 || !op.isDpsInput(&input) ||
      op.getNumParallelLoops() != op.getNumLoops())
    return false;
  OpOperand *output = op.getDpsInitOperand(0);
  AffineMap written = op.getMatchingIndexingMap(output);
  AffineMap read = op.getMatchingIndexingMap(&input);
  if (!written.isPermutation() || op.payloadUsesValueFromOperand(output) ||
      read.getNumResults() != written.getNumResults())
    return false;
  // A dimension of size 1 is often indexed by 0.
  ArrayRef<int64_t> shape = op.getShape(output);
  return llvm::all_of(llvm::seq(read.getNumResults()), [&](unsigned i) {
    return read.getResult(i) == written.getResult(i) ||
           (shape[i] == 1 && read.getResult(i) == 0);
  });
}
