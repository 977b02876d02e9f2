#include "Analysis/SharedMemory.h"

#include "Plan/Marks.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace berth;

/// The address space of workgroup memory on NVIDIA's and AMD's devices.
constexpr int64_t workgroupNumber = 3;

/// Whether `op` is a sign of a device's threads: one of its ops, a loop that is
/// mapped to it, or what may be its barrier.
static bool mayBeOfDevice(Operation *op, SymbolTableCollection &symbols) {
  if (llvm::is_contained(
          {"amdgpu", "gpu", "nvgpu", "nvvm", "rocdl", "spirv", "xegpu", "xevm"},
          op->getName().getDialectNamespace()) ||
      op->hasAttr("mapping"))
    return true;
  if (op->hasAttr(marks::allocator) || op->hasAttr(marks::counted) ||
      llvm::any_of(op->getOperandTypes(), llvm::IsaPred<BaseMemRefType>))
    return false;
  auto call = dyn_cast<CallOpInterface>(op);
  if (!call)
    return !op->isRegistered() ||
           op->getName().getStringRef() == "llvm.inline_asm" ||
           op->getName().getStringRef() == "llvm.call_intrinsic";
  auto callee = dyn_cast_if_present<FunctionOpInterface>(
      call.resolveCallableInTable(&symbols));
  return callee && callee.isExternal();
}

bool SharedMemory::isShared(Attribute space) {
  auto number = dyn_cast<IntegerAttr>(space);
  if (number && number.getValue() != workgroupNumber)
    return false;
  std::string name = StringRef(llvm::formatv("{0}", space).str()).lower();
  auto mentions = [&](StringRef word) {
    return StringRef(name).contains(word);
  };
  if (mentions("workgroup") || mentions("shared"))
    return true;
  if (mentions("private") || mentions("global"))
    return false;
  SymbolTableCollection symbols;
  return module
      .walk([&](Operation *op) {
        return WalkResult(failure(mayBeOfDevice(op, symbols)));
      })
      .wasInterrupted();
}

bool SharedMemory::contains(Value memref) {
  Attribute space = cast<BaseMemRefType>(memref.getType()).getMemorySpace();
  if (!space)
    return false;
  auto [entry, isNew] = spaces.try_emplace(space);
  return isNew ? entry->second = isShared(space) : entry->second;
}
