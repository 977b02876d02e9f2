// Workaround builtins-missing-from-libgcc: LLVM calls whatever its own
// compiler-rt or a libatomic has, and firmware is linked with libgcc.

#include "CodeGen/Object/Builtins.h"

#include "CodeGen/Object/BuiltinWriter.h"

using namespace llvm;
using namespace berth;

namespace {
/// Writes `posix_memalign`, which newlib's `aligned_alloc` calls and newlib
/// lacks.
struct PosixMemalignWriter : BuiltinWriter {
  explicit PosixMemalignWriter(Module &module)
      : BuiltinWriter("posix_memalign", module) {}

  Function *write() {
    if (module.getNamedValue(name))
      return nullptr;
    Type *size = getIntPtrTy(module.getDataLayout());
    begin(getInt32Ty(), {getPtrTy(), size, size});
    Value *block = CreateCall(
        module.getOrInsertFunction("memalign", getPtrTy(), size, size),
        {function->getArg(1), function->getArg(2)});
    CreateStore(block, function->getArg(0));
    constexpr uint32_t outOfMemory = 12;
    CreateRet(
        CreateSelect(CreateIsNull(block), getInt32(outOfMemory), getInt32(0)));
    return function;
  }
};
} // namespace

Function *berth::defineBuiltin(StringRef name, Module &module,
                               const TargetMachine &machine) {
  const Triple &triple = machine.getTargetTriple();
  if (!triple.isARM() && !triple.isThumb() && !triple.isRISCV())
    return nullptr;
  if (name == "aligned_alloc")
    return PosixMemalignWriter(module).write();
  if (module.getNamedValue(name))
    return nullptr;
  if (name.starts_with("__atomic_"))
    return defineAtomicBuiltin(name, module, machine);
  if (name == "fma" || name == "fmaf")
    return defineFmaBuiltin(name, module);
  return defineConversionBuiltin(name, module);
}
