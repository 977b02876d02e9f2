#include "CodeGen/Object/StackDepth.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace berth;

void berth::hoistFixedAllocas(Function &function) {
  if (function.isDeclaration())
    return;
  SmallVector<AllocaInst *> slots;
  for (auto cycle = scc_begin(&function); !cycle.isAtEnd(); ++cycle)
    for (Instruction &instruction : *cycle->front())
      if (auto *slot = dyn_cast<AllocaInst>(&instruction);
          slot && !slot->isStaticAlloca() && !cycle.hasCycle() &&
          isa<ConstantInt>(slot->getArraySize()))
        slots.push_back(slot);
  for (AllocaInst *slot : slots)
    slot->moveBefore(function.getEntryBlock().begin());
}

/// Returns the bytes that `call` may push below the frame: some targets put
/// arguments there, with padding.
static int64_t bytesPushedBy(const CallBase &call) {
  const DataLayout &layout = call.getDataLayout();
  int64_t bytes = layout.getStackAlignment().valueOrOne().value();
  for (Value *argument : call.args())
    if (!isa<IntrinsicInst>(call))
      bytes =
          alignTo(alignTo(bytes, layout.getABITypeAlign(argument->getType())) +
                      layout.getTypeAllocSize(argument->getType()),
                  layout.getPointerSize());
  return bytes;
}

std::optional<int64_t> berth::maxStackDepth(Module &module,
                                            const FrameSizes &frames) {
  // A call pushes its return address there, and a frame may be aligned for
  // spills of the widest vectors.
  int64_t beyondFrame = module.getTargetTriple().isX86() ? 8 + 64 : 0;
  CallGraph calls(module);
  DenseMap<const Function *, int64_t> depths;
  int64_t deepest = 0;
  for (auto cycle = scc_begin(&calls); !cycle.isAtEnd(); ++cycle) {
    if (cycle.hasCycle())
      return std::nullopt;
    Function *function = cycle->front()->getFunction();
    if (!function || function->isDeclaration())
      continue;
    int64_t padding = 0, callees = 0;
    for (Instruction &instruction : instructions(function)) {
      auto *slot = dyn_cast<AllocaInst>(&instruction);
      auto *call = dyn_cast<CallBase>(&instruction);
      if ((slot && !slot->isStaticAlloca()) || (call && call->isIndirectCall()))
        return std::nullopt;
      if (slot && slot->getAlign() >
                      module.getDataLayout().getStackAlignment().valueOrOne())
        padding = std::max<int64_t>(padding, slot->getAlign().value());
      if (call)
        callees =
            std::max(callees, bytesPushedBy(*call) +
                                  depths.lookup(call->getCalledFunction()));
    }
    depths[function] =
        frames.lookup(function) + beyondFrame + padding + callees;
    deepest = std::max(deepest, depths[function]);
  }
  return deepest;
}
