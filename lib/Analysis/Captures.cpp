#include "Analysis/Captures.h"

#include "Analysis/Access.h"
#include "Analysis/Program.h"
#include "Analysis/Transfers.h"
#include "Dialect/Marks.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;

/// Whether other code may reach the memrefs that `op` and its regions use: a
/// task works on them, external code has kept them, a workgroup shares them, or
/// an unknown callee takes them.
static bool sharesItsMemRefs(Operation *op, SharedMemory &sharedMemory) {
  auto call = dyn_cast<CallOpInterface>(op);
  return isTask(op) || marks::lifetimeEnd.isOn(op) ||
         (call && (!isa<func::CallOp>(op) || !tasksOfExternal(call).empty())) ||
         llvm::any_of(op->getOperands(), [&](Value value) {
           return isMemRef(value) && sharedMemory.contains(value);
         });
}

CaptureAnalysis::CaptureAnalysis(ModuleOp module) {
  SharedMemory sharedMemory(module);
  bool passesMemRefs = false;
  auto captureOperands = [&](Operation *op) {
    for (Value memref : llvm::make_filter_range(op->getOperands(), isMemRef))
      capturingUses.insert({op, memref});
  };
  module.walk([&](Operation *op) {
    if (marks::allocator.isOn(op) || marks::counted.isOn(op))
      return;
    if (sharesItsMemRefs(op, sharedMemory))
      op->walk(captureOperands);
    passesMemRefs |=
        isa<CallOpInterface>(op) && llvm::any_of(op->getOperands(), isMemRef);
  });
  // A network without calls is spared the analysis of the whole program.
  if (passesMemRefs)
    findCapturingCalls(module);
}

void CaptureAnalysis::findCapturingCalls(ModuleOp module) {
  Program program(module);
  for (FunctionModel &model : program.functions()) {
    for (auto [argument, may] :
         llvm::zip(model.function.getArguments(), model.summary.arguments)) {
      // A transfer does not count: a right program leaves its bytes alone.
      if (!(may.escapes || may.addressReturned || may.usedUnseen) ||
          llvm::all_of(argument.getUsers(), isTransferOp))
        continue;
      for (Operation *call : model.calls)
        if (!marks::allocator.isOn(call))
          capturingUses.insert(
              {call, call->getOperand(argument.getArgNumber())});
    }
  }
}

/// Whether `user`, which is no view, may make `memref` reachable in another
/// way.
static bool isCapturedBy(Operation *user, Value memref) {
  if (isa<func::ReturnOp>(user))
    return false;
  Type element = cast<BaseMemRefType>(memref.getType()).getElementType();
  auto isData = [&](Value result) {
    Type type = result.getType();
    return type == element || type.isIntOrIndexOrFloat() ||
           isa<VectorType>(type) || result.use_empty();
  };
  bool passesItOn = user->mightHaveTrait<OpTrait::IsTerminator>() ||
                    (user->getNumRegions() && !isa<linalg::LinalgOp>(user));
  bool givesAddress = isa<memref::ExtractAlignedPointerAsIndexOp>(user) ||
                      !llvm::all_of(user->getResults(), isData);
  return passesItOn || givesAddress || takesMemRefOf(user, memref.getType());
}

Capture CaptureAnalysis::captureOf(Value buffer) const {
  Capture capture = Capture::None;
  SmallVector<Value> work = {buffer};
  while (!work.empty()) {
    Value value = work.pop_back_val();
    for (Operation *user : value.getUsers()) {
      if (marks::compare.isOn(user))
        continue;
      // An instance in a slot is a buffer of its own, in the bytes of the slot.
      if (marks::instance.isOn(user) || capturingUses.contains({user, value}))
        return Capture::Any;
      if (isa<scf::YieldOp, affine::AffineYieldOp>(user) &&
          user->getParentRegion() == buffer.getParentRegion())
        capture = Capture::AfterScope;
      else if (std::optional<ViewInfo> view = describeView(user);
               view && isMemoryEffectFree(user))
        work.push_back(view->result);
      else if (isCapturedBy(user, value))
        return Capture::Any;
    }
  }
  return capture;
}
