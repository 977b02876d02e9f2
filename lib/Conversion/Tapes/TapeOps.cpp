#include "Conversion/Tapes/TapeOps.h"

#include "Conversion/Tapes/Tape.h"
#include "Transforms/Boundary/Entry.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

bool tape::containsTape(Type type) {
  return type.walk([](TapeType) { return WalkResult::interrupt(); })
      .wasInterrupted();
}

bool tape::isDirect(Value tape) {
  return tape.getDefiningOp<CreateOp>() &&
         llvm::all_of(tape.getUses(), [](OpOperand &use) {
           return isa<PushOp, PopOp>(use.getOwner()) &&
                  use.getOperandNumber() == 0;
         });
}

bool tape::usesTapes(Operation *root) {
  // Most programs have few types, and many ops.
  DenseSet<Type> seen;
  auto isNewTape = [&](Type type) {
    return seen.insert(type).second && containsTape(type);
  };
  auto visit = [&](Operation *op) {
    auto function = dyn_cast<FunctionOpInterface>(op);
    bool found = llvm::any_of(op->getOperandTypes(), isNewTape) ||
                 llvm::any_of(op->getResultTypes(), isNewTape) ||
                 (function && isNewTape(function.getFunctionType()));
    return found ? WalkResult::interrupt() : WalkResult::advance();
  };
  return root->walk(visit).wasInterrupted();
}

bool berth::hasTapes(ModuleOp module) {
  return module.getContext()->getLoadedDialect<BerthDialect>() &&
         usesTapes(module);
}

SmallVector<FunctionOpInterface> tape::functionsWithTapes(ModuleOp module) {
  return llvm::filter_to_vector(
      opsIn<FunctionOpInterface>(module), [](FunctionOpInterface function) {
        return !function.isExternal() && usesTapes(function);
      });
}

ArrayRef<Bound> tape::statedBoundsOf(FunctionOpInterface function,
                                     const CompileOptions &options) {
  if (options.bounds.empty())
    return {};
  auto module = function->getParentOfType<ModuleOp>();
  while (auto outer = module->getParentOfType<ModuleOp>())
    module = outer;
  return checkedEntry(module, options).value_or(nullptr) == function
             ? ArrayRef(options.bounds)
             : ArrayRef<Bound>();
}
