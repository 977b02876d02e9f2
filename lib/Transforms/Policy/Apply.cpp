#include "Transforms/Policy/Apply.h"

#include "Builders/StockOps.h"
#include "Dialect/Marks.h"
#include "Transforms/Policy/Dma.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace berth;

static void copyMarks(Operation *from, Operation *to) {
  for (NamedAttribute attribute : from->getDiscardableAttrs())
    if (attribute.getName() != marks::allocator)
      to->setDiscardableAttr(attribute.getName(), attribute.getValue());
}

static LogicalResult replace(memref::AllocOp op, const Policy &policy) {
  const SpacePolicy::Allocate &allocate = policy.allocateIn(spaceOf(op));
  OpBuilder builder(op);
  uint64_t alignment = std::max<uint64_t>(op.getAlignment().value_or(1),
                                          policy.alignmentIn(spaceOf(op)));
  if (!allocate) {
    // Unless it is asked for, `malloc` is spared the padding.
    auto own = policy.spaces.find(Policy::nameOf(spaceOf(op)));
    constexpr uint64_t ofMalloc = 8;
    if ((policy.everywhere.alignment ||
         (own != policy.spaces.end() && own->second.alignment)) &&
        alignment > op.getAlignment().value_or(ofMalloc))
      op.setAlignment(alignment);
    return success();
  }
  if (alignment > Policy::maxAlignment)
    return op.emitError() << "an alignment of " << alignment
                          << " is above the limit of " << Policy::maxAlignment;
  FailureOr<Value> made = allocate(builder, op.getLoc(), op.getType(),
                                   op.getDynamicSizes(), alignment);
  if (failed(made) || made->getType() != op.getType())
    return op.emitError() << "the policy cannot allocate " << op.getType();
  if (Operation *maker = made->getDefiningOp())
    copyMarks(op, maker);
  op.replaceAllUsesWith(*made);
  op.erase();
  return success();
}

static LogicalResult replace(memref::DeallocOp op, const Policy &policy) {
  // `writeFree` hides the memory space from stock lowering.
  auto cast = op.getMemref().getDefiningOp<memref::MemorySpaceCastOp>();
  Value memref = op.getMemref();
  for (auto next = cast; next;
       next = memref.getDefiningOp<memref::MemorySpaceCastOp>())
    memref = next.getSource();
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
  if (cast && cast->use_empty())
    cast.erase();
  return success();
}

static LogicalResult replace(memref::CopyOp op, const Policy &policy) {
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
                [&](auto stock) { return replace(stock, policy); });
    if (failed(result))
      return failure();
  }
  return success();
}

static Operation *stockOpFor(func::CallOp call, StringRef role) {
  OpBuilder builder(call);
  Location location = call.getLoc();
  OperandRange operands = call.getOperands();
  size_t memrefs =
      llvm::count_if(operands.getTypes(), llvm::IsaPred<BaseMemRefType>);
  if (role == marks::allocates && call.getNumResults() == 1 && !memrefs)
    if (auto type = dyn_cast<MemRefType>(call.getType(0)))
      return memref::AllocOp::create(
          builder, location, type, operands,
          call->getAttrOfType<IntegerAttr>(marks::alignment));
  if (call.getNumResults())
    return nullptr;
  if (role == marks::starts && Transfer::of(operands))
    return memref::DmaStartOp::create(builder, location, TypeRange(), operands);
  if (role == marks::waits && awaitedTag(operands))
    return memref::DmaWaitOp::create(builder, location, TypeRange(), operands);
  if (memrefs != operands.size())
    return nullptr;
  if (role == marks::frees && memrefs == 1)
    return writeFree(builder, location, operands[0]);
  if (role == marks::copies && memrefs == 2)
    return memref::CopyOp::create(builder, location, operands[0], operands[1]);
  return nullptr;
}

void berth::restoreStockOps(ModuleOp module) {
  SmallVector<Operation *> symbols;
  bool restoredAll = true;
  module.walk([&](Operation *op) {
    auto role = op->getAttrOfType<StringAttr>(marks::allocator);
    auto call = dyn_cast<func::CallOp>(op);
    if (role && isa<FunctionOpInterface>(op))
      symbols.push_back(op);
    if (!role || !call)
      return;
    Operation *stock = stockOpFor(call, role);
    restoredAll &= stock != nullptr;
    if (!stock)
      return;
    copyMarks(call, stock);
    stock->removeDiscardableAttr(marks::alignment);
    call->replaceAllUsesWith(stock);
    call.erase();
  });
  if (restoredAll)
    for (Operation *symbol : symbols)
      symbol->erase();
}
