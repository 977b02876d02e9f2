#include "Analysis/SharedMemory.h"

#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace berth;

/// The address space of workgroup memory on NVIDIA's and AMD's devices.
constexpr int64_t workgroupNumber = 3;

static bool soundsLikeBarrier(StringRef name) {
  return name.contains_insensitive("barrier") ||
         (name.contains_insensitive("sync") &&
          !name.contains_insensitive("async"));
}

/// Whether `op` is a sign of a device's threads: one of its ops, a loop that is
/// mapped to it, or what may be its barrier.
static bool mayBeOfDevice(Operation *op) {
  StringRef name = op->getName().getStringRef();
  if (auto function = dyn_cast<FunctionOpInterface>(op))
    return function.isExternal() && soundsLikeBarrier(function.getName());
  return llvm::is_contained({"amdgpu", "gpu", "nvgpu", "nvvm", "rocdl", "spirv",
                             "xegpu", "xevm"},
                            op->getName().getDialectNamespace()) ||
         op->hasAttr("mapping") || name == "llvm.inline_asm" ||
         name == "llvm.call_intrinsic" ||
         (soundsLikeBarrier(name) && !name.starts_with("omp."));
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
  return module
      .walk(
          [&](Operation *op) { return WalkResult(failure(mayBeOfDevice(op))); })
      .wasInterrupted();
}

bool SharedMemory::contains(Value memref) {
  Attribute space = cast<BaseMemRefType>(memref.getType()).getMemorySpace();
  if (!space)
    return false;
  auto [entry, isNew] = spaces.try_emplace(space);
  if (isNew)
    entry->second = isShared(space);
  return entry->second;
}
