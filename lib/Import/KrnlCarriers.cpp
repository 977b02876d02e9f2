// onnx-mlir takes a sequence round a loop in a *carrier*, a memref of one. This
// makes it a value of the loop, so that it can be followed. Upstream's mem2reg
// does not enter regions.

#include "Analysis/Access.h"
#include "Import/Krnl.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;

static bool isLoad(Operation *op) {
  return isa<memref::LoadOp, affine::AffineLoadOp>(op);
}

static bool isStore(Operation *op) {
  return isa<memref::StoreOp, affine::AffineStoreOp>(op);
}

/// Whether the carrier is only loaded and stored, in structured control flow,
/// and first of all stored.
static bool isPromotable(Operation *carrier) {
  auto type = cast<MemRefType>(carrier->getResultTypes()[0]);
  auto table = dyn_cast<MemRefType>(type.getElementType());
  if (!table || !isa<MemRefType>(table.getElementType()) ||
      !type.hasStaticShape() || type.getNumElements() != 1)
    return false;
  Operation *first = nullptr;
  for (OpOperand &use : carrier->getUses()) {
    Operation *op = use.getOwner();
    if (!isLoad(op) && !isa<memref::DeallocOp>(op) &&
        !(isStore(op) && use.getOperandNumber() == 1))
      return false;
    while (op->getBlock() != carrier->getBlock()) {
      op = op->getParentOp();
      if (!isa<scf::ForOp, scf::WhileOp, scf::IfOp, scf::IndexSwitchOp,
               affine::AffineForOp, affine::AffineIfOp>(op))
        return false;
    }
    if (!first || op->isBeforeInBlock(first))
      first = op;
  }
  return first && isStore(first);
}

static Value addResult(Operation *op, Type type) {
  OperationState state(op->getLoc(), op->getName(), op->getOperands(),
                       op->getResultTypes(), op->getAttrs());
  state.addTypes(type);
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);
  Operation *longer = OpBuilder(op).create(state);
  op->replaceAllUsesWith(longer->getResults().drop_back());
  op->erase();
  return longer->getResults().back();
}

namespace {
class Promoter {
public:
  explicit Promoter(Operation *carrier) : carrier(carrier) {
    for (Operation *user : carrier->getUsers()) {
      for (Operation *op = user; op != carrier->getParentOp();
           op = op->getParentOp()) {
        touching.insert(op);
        if (isStore(user))
          storing.insert(op);
      }
    }
  }

  /// Gives what the carrier holds at the end of `block`.
  Value run(Block &block, Value held) {
    for (Operation &op : llvm::make_early_inc_range(block)) {
      if (!touching.erase(&op))
        continue;
      if (op.getNumRegions()) {
        held = enter(&op, held);
        continue;
      }
      if (isLoad(&op))
        op.getResult(0).replaceAllUsesWith(held);
      else if (isStore(&op))
        held = op.getOperand(0);
      op.erase();
    }
    return held;
  }

private:
  Value enter(Operation *op, Value held) {
    bool changes = storing.erase(op);
    bool carries = changes && isa<LoopLikeOpInterface>(op);
    for (Region &region : op->getRegions()) {
      if (region.empty() && changes) {
        OpBuilder builder(op);
        builder.createBlock(&region);
        Operation *yield = op->getRegion(0).front().getTerminator();
        builder.create(yield->getLoc(), yield->getName().getIdentifier(), {});
      }
      for (Block &block : region) {
        Value last = run(block, carries ? block.addArgument(held.getType(),
                                                            carrier->getLoc())
                                        : held);
        Operation *terminator = block.getTerminator();
        if (changes)
          terminator->insertOperands(terminator->getNumOperands(), last);
      }
    }
    if (auto loop = dyn_cast<affine::AffineForOp>(op); loop && carries)
      loop.getInitsMutable().append(held);
    else if (carries)
      op->insertOperands(op->getNumOperands(), held);
    return changes ? addResult(op, held.getType()) : held;
  }

  Operation *carrier;
  /// The ops that are a use of the carrier, or a store to it, or have one
  /// within.
  DenseSet<Operation *> touching, storing;
};
} // namespace

void krnl::promoteCarriers(ModuleOp module) {
  SmallVector<Operation *> carriers;
  module.walk([&](Operation *op) {
    if (isa<memref::AllocOp, memref::AllocaOp>(op) && isPromotable(op))
      carriers.push_back(op);
  });
  for (Operation *carrier : carriers) {
    Promoter(carrier).run(*carrier->getBlock(), /*held=*/Value());
    carrier->erase();
  }
}
