// Checks that Berth has left alone the memory that a workgroup's threads share.
// Only the program's barriers order their accesses, so no reuse and no free of
// it is safe by the order of one thread's ops.

#include "Dialect/Marks.h"
#include "Verify/Checks.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace berth;
using namespace berth::verify;

static bool hasDeviceCode(ModuleOp module) {
  auto stopAtDevice = [](Operation *op) {
    return WalkResult(
        failure(op->hasAttr("mapping") ||
                llvm::is_contained({"gpu", "nvgpu", "nvvm", "amdgpu", "rocdl"},
                                   op->getName().getDialectNamespace())));
  };
  return module.walk(stopAtDevice).wasInterrupted();
}

void verify::checkSharedMemory(ModuleOp module, const UseModel &uses,
                               Findings &findings) {
  std::optional<bool> isForDevice;
  auto isShared = [&](Value value) {
    Attribute space =
        isMemRef(value) ? cast<BaseMemRefType>(value.getType()).getMemorySpace()
                        : nullptr;
    if (auto number = dyn_cast_if_present<IntegerAttr>(space)) {
      if (number.getValue() == 3 && !isForDevice)
        isForDevice = hasDeviceCode(module);
      return number.getValue() == 3 && *isForDevice;
    }
    std::string name = space ? llvm::formatv("{0}", space).str() : "";
    return StringRef(name).contains_insensitive("workgroup") ||
           StringRef(name).contains_insensitive("shared");
  };
  auto checkMade = [&](Value value) {
    Operation *op = value.getDefiningOp();
    if ((isArena(value) || (op && marks::slot.isOn(op))) && isShared(value))
      findings.add(true, value.getLoc(),
                   nameOf(value) + " holds other buffers in memory that the "
                                   "threads of a workgroup share");
  };
  for (const std::unique_ptr<ControlFlow> &control : uses.functions()) {
    llvm::for_each(control->function().getArguments(), checkMade);
    control->function().walk([&](Operation *op) {
      llvm::for_each(op->getResults(), checkMade);
      if (!isa<memref::DeallocOp>(op) || !marks::free.isOn(op))
        return;
      Value freed = op->getOperand(0);
      while (Value source = viewEndsOf(freed.getDefiningOp()).first)
        freed = source;
      if (isShared(freed) && !isArena(freed))
        findings.add(true, op->getLoc(),
                     nameOf(freed) + " is freed, though the threads of a "
                                     "workgroup share it");
    });
  }
}
