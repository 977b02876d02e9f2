// Workaround assertion-in-task: in a coroutine, stock lowering turns each
// `cf.assert` into a branch, even within an `scf` op that must have one block.
// Berth writes such assertions for sequences, tapes and sizes. They become
// calls:
//
//   async.execute {                  async.execute {
//     scf.if %c {                      scf.if %c {
//       cf.assert %ok, "why"    =>       func.call @berth.assert(%ok)

#include "Placement/Steps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

static bool becomesCoroutine(Operation *op) {
  return llvm::is_contained({"async.execute", "async.func"},
                            op->getName().getStringRef());
}

static bool isNestedInCoroutine(Operation *assertion) {
  Operation *op = assertion->getParentOp();
  while (op && !becomesCoroutine(op))
    op = op->getParentOp();
  return op && op != assertion->getParentOp();
}

static func::FuncOp writeAsserting(cf::AssertOp assertion, SymbolTable &table) {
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
    Operation *home = SymbolTable::getNearestSymbolTable(assertion);
    func::FuncOp &function = functions[{home, assertion.getMsgAttr()}];
    if (!function)
      function = writeAsserting(assertion, symbols.getSymbolTable(home));
    IRRewriter(assertion).replaceOpWithNewOp<func::CallOp>(assertion, function,
                                                           assertion.getArg());
  }
}
