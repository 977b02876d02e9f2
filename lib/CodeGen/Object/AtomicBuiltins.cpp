// The atomics that a CPU has no instructions for. Each is a plain load and
// store with interrupts masked, which is atomic on one core.

#include "CodeGen/Object/BuiltinWriter.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace berth;

namespace {
struct AtomicWriter : BuiltinWriter {
  using BuiltinWriter::BuiltinWriter;

  Function *write(const TargetMachine &machine) {
    auto [verb, count] = name.drop_front(strlen("__atomic_")).rsplit('_');
    std::optional<AtomicRMWInst::BinOp> change =
        StringSwitch<std::optional<AtomicRMWInst::BinOp>>(verb)
            .Cases({"exchange", "store"}, AtomicRMWInst::Xchg)
            .Case("fetch_add", AtomicRMWInst::Add)
            .Case("fetch_sub", AtomicRMWInst::Sub)
            .Case("fetch_and", AtomicRMWInst::And)
            .Case("fetch_nand", AtomicRMWInst::Nand)
            .Case("fetch_or", AtomicRMWInst::Or)
            .Case("fetch_xor", AtomicRMWInst::Xor)
            .Default(std::nullopt);
    bool compares = verb == "compare_exchange";
    bool isRiscV = machine.getTargetTriple().isRISCV();
    unsigned bytes = 0;
    bool isKnown = !count.getAsInteger(10, bytes) &&
                   (change || compares || verb == "load");
    bool masksInterrupts =
        isRiscV || machine.getMCSubtargetInfo()->checkFeatures("+mclass");
    if (!isKnown || !masksInterrupts)
      return nullptr;

    // The orderings, which come last, make no difference.
    Type *type = getIntNTy(8 * bytes), *pointer = getPtrTy();
    if (compares)
      begin(getInt1Ty(), {pointer, pointer, type});
    else if (change)
      begin(type, {pointer, type});
    else
      begin(type, pointer);
    function->addRetAttr(Attribute::ZExt);

    // On RISC-V these are `csrrci` and `csrs` of `mstatus`, spelled so that
    // they need no Zicsr.
    Type *word = getIntPtrTy(module.getDataLayout());
    Value *state = CreateCall(InlineAsm::get(
        FunctionType::get(word, false),
        isRiscV ? ".insn i 0x73, 7, $0, x8, 0x300" : "mrs $0, primask\ncpsid i",
        "=r,~{memory}", /*hasSideEffects=*/true));
    Value *address = function->getArg(0);
    Value *result = CreateLoad(type, address);
    if (compares) {
      Value *old = result, *expected = function->getArg(1);
      result = CreateICmpEQ(old, CreateLoad(type, expected));
      CreateStore(CreateSelect(result, function->getArg(2), old), address);
      CreateStore(old, expected);
    } else if (change) {
      CreateStore(
          buildAtomicRMWValue(*change, *this, result, function->getArg(1)),
          address);
    }
    CreateCall(InlineAsm::get(FunctionType::get(getVoidTy(), word, false),
                              isRiscV ? ".insn i 0x73, 2, x0, $0, 0x300"
                                      : "msr primask, $0",
                              "r,~{memory}", /*hasSideEffects=*/true),
               isRiscV ? CreateAnd(state, 8) : state);
    CreateRet(result);
    return function;
  }
};
} // namespace

Function *berth::defineAtomicBuiltin(StringRef name, Module &module,
                                     const TargetMachine &machine) {
  return AtomicWriter(name, module).write(machine);
}
