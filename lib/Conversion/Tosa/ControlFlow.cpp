// Lowers TOSA's branches and loops, and prepares its variables for upstream.
//
//   tosa.cond_if %test(%a = %x) : tensor<1xi1> { ... tosa.yield %a }
// becomes
//   %t = tensor.extract %test[%c0]
//   scf.if %t { ... scf.yield %x }
//
// Workaround tosa-control-flow: stock MLIR makes invalid IR of a condition that
// has a rank above 0, and of types that differ in which sizes are static.

#include "Conversion/Tosa/Steps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;

static SmallVector<Value> castAll(TosaWriter &writer, ValueRange values,
                                  TypeRange types) {
  SmallVector<Value> all;
  for (auto [value, type] : llvm::zip(values, types))
    all.push_back(writer.castTo(value, type));
  return all;
}

/// Moves the ops of `from` to the end of `to`, where the writer is left, with
/// `arguments` for its own. Returns what it yielded.
static SmallVector<Value> moveBody(TosaWriter &writer, Region &from, Block *to,
                                   ValueRange arguments) {
  Block &body = from.front();
  writer.setInsertionPointToEnd(to);
  IRRewriter(writer).mergeBlocks(
      &body, to, castAll(writer, arguments, body.getArgumentTypes()));
  SmallVector<Value> yielded = to->back().getOperands();
  to->back().erase();
  return yielded;
}

static void lower(tosa::IfOp op) {
  TosaWriter writer(op.getLoc(), op);
  auto branch = scf::IfOp::create(writer, op.getResultTypes(),
                                  writer.onlyElement(op.getCondition()),
                                  /*addThenBlock=*/true, /*addElseBlock=*/true);
  for (auto [from, to] : llvm::zip(op->getRegions(), branch->getRegions())) {
    SmallVector<Value> results =
        moveBody(writer, from, &to.front(), op.getInputList());
    scf::YieldOp::create(writer, castAll(writer, results, op.getResultTypes()));
  }
  op->replaceAllUsesWith(branch);
  op.erase();
}

static void lower(tosa::WhileOp op) {
  TosaWriter writer(op.getLoc(), op);
  TypeRange types = op.getResultTypes();
  auto loop = scf::WhileOp::create(writer, types,
                                   castAll(writer, op.getInputList(), types),
                                   nullptr, nullptr);
  Value test = moveBody(writer, op.getCondGraph(), loop.getBeforeBody(),
                        loop.getBeforeArguments())[0];
  scf::ConditionOp::create(writer, writer.onlyElement(test),
                           loop.getBeforeArguments());
  SmallVector<Value> next = moveBody(
      writer, op.getBodyGraph(), loop.getAfterBody(), loop.getAfterArguments());
  scf::YieldOp::create(writer, castAll(writer, next, types));
  op->replaceAllUsesWith(loop);
  op.erase();
}

// Workaround tosa-variables: stock MLIR cannot bufferize a variable without an
// initial value, or one that is read or written with a dynamic size.
static LogicalResult prepare(tosa::VariableOp op) {
  RankedTensorType type = tosa::getVariableType(op);
  if (!type.hasStaticShape() || !type.getElementType().isIntOrFloat())
    return emitError(op.getLoc())
           << "'tosa.variable' needs static sizes and integers or floats, but "
              "has the type "
           << type;
  if (!op.getInitialValueAttr())
    op.setInitialValueAttr(Builder(op).getZeroAttr(type));
  return success();
}

static void useVariableType(Operation *op, SymbolTableCollection &symbols) {
  auto variable = symbols.lookupNearestSymbolFrom<tosa::VariableOp>(
      op, op->getAttrOfType<StringAttr>("name"));
  if (!variable)
    return;
  Type type = tosa::getVariableType(variable);
  TosaWriter writer(op->getLoc(), op);
  if (isa<tosa::VariableWriteOp>(op))
    return op->setOperand(0, writer.castTo(op->getOperand(0), type));
  Operation *read = writer.clone(*op);
  read->getResult(0).setType(type);
  op->getResult(0).replaceAllUsesWith(
      writer.castTo(read->getResult(0), op->getResult(0).getType()));
  op->erase();
}

LogicalResult berth::lowerTosaControlFlow(ModuleOp module) {
  SymbolTableCollection symbols;
  WalkResult result = module.walk([&](Operation *op) -> WalkResult {
    auto branch = dyn_cast<tosa::IfOp>(op);
    auto loop = dyn_cast<tosa::WhileOp>(op);
    if (branch || loop) {
      Value test = branch ? branch.getCondition()
                          : loop.getCondGraph().front().back().getOperand(0);
      if (!isa<RankedTensorType>(test.getType()))
        return emitError(op->getLoc())
               << "the condition of '" << op->getName()
               << "' has no rank; run 'tosa-infer-shapes' first";
      branch ? lower(branch) : lower(loop);
    } else if (auto variable = dyn_cast<tosa::VariableOp>(op)) {
      return prepare(variable);
    } else if (isa<tosa::VariableReadOp, tosa::VariableWriteOp>(op)) {
      useVariableType(op, symbols);
    }
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}
