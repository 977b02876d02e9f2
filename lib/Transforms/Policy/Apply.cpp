#include "Transforms/Policy/Apply.h"

#include "Builders/AllocOps.h"
#include "Builders/MemRefTypes.h"
#include "Dialect/Marks.h"
#include "Transforms/Policy/DmaOperands.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace berth;

/// The alignment that `malloc` gives on any target.
constexpr uint64_t mallocAlignment = 8;

/// Copies the discardable attributes of `from`, but for its allocator mark.
static void copyMarks(Operation *from, Operation *to) {
  for (NamedAttribute attribute : from->getDiscardableAttrs())
    if (attribute.getName() != marks::allocator.name)
      to->setDiscardableAttr(attribute.getName(), attribute.getValue());
}

/// Whether the alignment in `space` is set, and not just the default.
static bool setsAlignment(const Policy &policy, Attribute space) {
  auto own = policy.spaces.find(Policy::nameOf(space));
  return policy.everywhere.alignment ||
         (own != policy.spaces.end() && own->second.alignment);
}

static LogicalResult applyPolicyTo(memref::AllocOp op, const Policy &policy) {
  Attribute space = op.getType().getMemorySpace();
  const SpacePolicy::Allocate &allocate = policy.allocateIn(space);
  uint64_t alignment = std::max<uint64_t>(op.getAlignment().value_or(1),
                                          policy.alignmentIn(space));
  if (!allocate) {
    // An alignment makes stock lowering pad the block, so it must be asked for.
    if (setsAlignment(policy, space) &&
        alignment > op.getAlignment().value_or(mallocAlignment))
      op.setAlignment(alignment);
    return success();
  }
  if (alignment > Policy::maxAlignment)
    return op.emitError() << "an alignment of " << alignment
                          << " is above the limit of " << Policy::maxAlignment;
  OpBuilder builder(op);
  FailureOr<Value> memref = allocate(builder, op.getLoc(), op.getType(),
                                     op.getDynamicSizes(), alignment);
  if (failed(memref) || memref->getType() != op.getType())
    return op.emitError() << "the policy cannot allocate " << op.getType();
  if (Operation *definingOp = memref->getDefiningOp())
    copyMarks(op, definingOp);
  op.replaceAllUsesWith(*memref);
  op.erase();
  return success();
}

static LogicalResult applyPolicyTo(memref::DeallocOp op, const Policy &policy) {
  // `writeFree` hides the memory space from stock lowering.
  Value memref = op.getMemref();
  auto lastCast = memref.getDefiningOp<memref::MemorySpaceCastOp>();
  while (auto cast = memref.getDefiningOp<memref::MemorySpaceCastOp>())
    memref = cast.getSource();
  const SpacePolicy::Free &free = policy.freeIn(spaceOf(memref));
  if (!free) {
    makeLowerable(op);
    return success();
  }
  OpBuilder builder(op);
  Operation *before = op->getPrevNode();
  if (failed(free(builder, op.getLoc(), memref)))
    return op.emitError() << "the policy cannot free " << memref.getType();
  if (op->getPrevNode() != before)
    copyMarks(op, op->getPrevNode());
  op.erase();
  if (lastCast && lastCast->use_empty())
    lastCast.erase();
  return success();
}

static LogicalResult applyPolicyTo(memref::CopyOp op, const Policy &policy) {
  const SpacePolicy::Copy &copy =
      policy.copyBetween(spaceOf(op.getSource()), spaceOf(op.getTarget()));
  if (!copy)
    return success();
  OpBuilder builder(op);
  if (failed(copy(builder, op.getLoc(), op.getSource(), op.getTarget())))
    return op.emitError() << "the policy cannot copy "
                          << op.getSource().getType();
  op.erase();
  return success();
}

LogicalResult berth::applyPolicy(ModuleOp module, const Policy &policy) {
  SmallVector<Operation *> ops;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<memref::AllocOp, memref::DeallocOp, memref::CopyOp>(op))
      ops.push_back(op);
    bool isDevice = op->hasTrait<OpTrait::SymbolTable>() && !isa<ModuleOp>(op);
    return isDevice || marks::allocator.isOn(op) ? WalkResult::skip()
                                                 : WalkResult::advance();
  });
  for (Operation *op : ops) {
    LogicalResult result =
        TypeSwitch<Operation *, LogicalResult>(op)
            .Case<memref::AllocOp, memref::DeallocOp, memref::CopyOp>(
                [&](auto stock) { return applyPolicyTo(stock, policy); });
    if (failed(result))
      return failure();
  }
  return success();
}

/// Writes the stock op that `call` of an adapter stands for. Returns null if
/// the call does not have the form that `role` requires.
static Operation *writeStockOpFor(func::CallOp call, AllocatorRole role) {
  ImplicitLocOpBuilder builder(call.getLoc(), call);
  OperandRange operands = call.getOperands();
  size_t numMemRefs =
      llvm::count_if(operands.getTypes(), llvm::IsaPred<BaseMemRefType>);
  auto takesOnlyMemRefs = [&](size_t count) {
    return operands.size() == count && numMemRefs == count;
  };
  if (call.getNumResults() != (role == AllocatorRole::Alloc ? 1 : 0))
    return nullptr;
  switch (role) {
  case AllocatorRole::Alloc:
    if (auto type = dyn_cast<MemRefType>(call.getType(0));
        type && !numMemRefs) {
      std::optional<int64_t> alignment = marks::alignment.get(call);
      return memref::AllocOp::create(
          builder, type, operands,
          alignment ? builder.getI64IntegerAttr(*alignment) : IntegerAttr());
    }
    break;
  case AllocatorRole::Free:
    if (takesOnlyMemRefs(1))
      return writeFree(builder, call.getLoc(), operands[0]);
    break;
  case AllocatorRole::Copy:
    if (takesOnlyMemRefs(2))
      return memref::CopyOp::create(builder, operands[0], operands[1]);
    break;
  case AllocatorRole::DmaStart:
    if (parseDmaStart(operands))
      return memref::DmaStartOp::create(builder, call.getLoc(), TypeRange(),
                                        operands);
    break;
  case AllocatorRole::DmaWait:
    if (parseDmaWait(operands))
      return memref::DmaWaitOp::create(builder, call.getLoc(), TypeRange(),
                                       operands);
    break;
  }
  return nullptr;
}

void berth::restoreStockOps(ModuleOp module) {
  // The C functions and their adapters.
  SmallVector<Operation *> functions;
  bool restoredAll = true;
  module.walk([&](Operation *op) {
    std::optional<AllocatorRole> role = marks::allocator.get(op);
    if (!role)
      return;
    if (isa<FunctionOpInterface>(op))
      functions.push_back(op);
    auto call = dyn_cast<func::CallOp>(op);
    if (!call)
      return;
    Operation *stock = writeStockOpFor(call, *role);
    if (!stock) {
      restoredAll = false;
      return;
    }
    copyMarks(call, stock);
    marks::alignment.remove(stock);
    call->replaceAllUsesWith(stock);
    call.erase();
  });
  if (restoredAll)
    for (Operation *function : functions)
      function->erase();
}
