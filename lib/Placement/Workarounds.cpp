#include "Placement/Workarounds.h"

#include "Builders/RegionOps.h"
#include "Dialect/Marks.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace berth;

void berth::inlineUnlowerableScopes(Operation *root) {
  root->walk([](memref::AllocaScopeOp scope) {
    bool isUnlowerable =
        llvm::any_of(scope.getResultTypes(), llvm::IsaPred<BaseMemRefType>);
    bool usesStack = false;
    scope.getBodyRegion().walk([&](Operation *op) {
      isUnlowerable |= marks::check.isOn(op) || op->getNumRegions();
      usesStack |= isa<memref::AllocaOp>(op);
    });
    if (isUnlowerable && !usesStack)
      inlineScope(scope);
  });
}

static bool isOneOfSeveralResults(Value value) {
  return value.getDefiningOp() && value.getDefiningOp()->getNumResults() > 1;
}

void berth::splitSwitchDefaultEdges(Operation *root) {
  root->walk([](cf::SwitchOp op) {
    if (llvm::none_of(op.getDefaultOperands(), isOneOfSeveralResults))
      return;
    OpBuilder builder(op);
    Block *between = builder.createBlock(
        op->getParentRegion(), std::next(op->getBlock()->getIterator()));
    cf::BranchOp::create(builder, op.getLoc(), op.getDefaultDestination(),
                         op.getDefaultOperands());
    op.getDefaultOperandsMutable().clear();
    op->setSuccessor(between, 0);
  });
}

static bool becomesCoroutine(Operation *op) {
  return llvm::is_contained({"async.execute", "async.func"},
                            op->getName().getStringRef());
}

/// Whether `assertion` lies in a region of some op within a coroutine.
static bool isNestedInCoroutine(Operation *assertion) {
  Operation *op = assertion->getParentOp();
  while (op && !becomesCoroutine(op))
    op = op->getParentOp();
  return op && op != assertion->getParentOp();
}

/// Adds a function that asserts its argument, with the message of `assertion`.
static func::FuncOp writeAssertFunction(cf::AssertOp assertion,
                                        SymbolTable &table) {
  Builder types(assertion);
  auto function =
      func::FuncOp::create(assertion.getLoc(), "berth.assert",
                           types.getFunctionType(types.getI1Type(), {}));
  function.setPrivate();
  table.insert(function);
  auto builder = OpBuilder::atBlockBegin(function.addEntryBlock());
  cf::AssertOp::create(builder, assertion.getLoc(), function.getArgument(0),
                       assertion.getMsgAttr());
  func::ReturnOp::create(builder, assertion.getLoc());
  return function;
}

void berth::outlineAssertionsInTasks(ModuleOp module) {
  SmallVector<cf::AssertOp> assertions;
  module.walk([&](cf::AssertOp assertion) {
    if (isNestedInCoroutine(assertion))
      assertions.push_back(assertion);
  });
  SymbolTableCollection symbols;
  DenseMap<std::pair<Operation *, Attribute>, func::FuncOp> functions;
  for (cf::AssertOp assertion : assertions) {
    Operation *scope = SymbolTable::getNearestSymbolTable(assertion);
    func::FuncOp &function = functions[{scope, assertion.getMsgAttr()}];
    if (!function)
      function = writeAssertFunction(assertion, symbols.getSymbolTable(scope));
    IRRewriter(assertion).replaceOpWithNewOp<func::CallOp>(assertion, function,
                                                           assertion.getArg());
  }
}
