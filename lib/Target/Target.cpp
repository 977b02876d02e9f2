#include "Target/Target.h"

#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace berth;

namespace {
/// One number of a target, with its DLTI key and its range.
struct TargetField {
  StringLiteral key;
  int64_t Target::*member;
  int64_t min, max;
};
} // namespace

constexpr StringLiteral deviceName = "berth";
constexpr int64_t maxCacheBytes = int64_t(1) << 40;
constexpr TargetField targetFields[] = {
    {"vector_bytes", &Target::vectorBytes, 0, 1024},
    {"vector_float_bytes", &Target::vectorFloatBytes, 0, 16},
    {"vector_registers", &Target::vectorRegisters, 0, 1024},
    {"scalar_registers", &Target::scalarRegisters, 1, 1024},
    {"dot_product_terms", &Target::dotProductTerms, 1, 1024},
    {"issue_width", &Target::issueWidth, 1, 16},
    {"float_latency", &Target::floatLatency, 1, 1024},
    {"l1_bytes", &Target::l1Bytes, 0, maxCacheBytes},
    {"l2_bytes", &Target::l2Bytes, 0, maxCacheBytes},
    {"transfer_bytes_per_cycle", &Target::transferBytesPerCycle, 1, 1024},
    {"main_memory_cycles_per_byte", &Target::mainMemoryCyclesPerByte, 1, 1024}};

int64_t Target::lanesOf(Type element) const {
  if (!element.isIntOrIndexOrFloat())
    return 1;
  unsigned bits = element.isIndex() ? IndexType::kInternalStorageBitWidth
                                    : element.getIntOrFloatBitWidth();
  auto bytes = int64_t(llvm::PowerOf2Ceil(std::max(bits, 8u)) / 8);
  if (isa<FloatType>(element) && bytes > vectorFloatBytes)
    return 1;
  return std::max<int64_t>(1, vectorBytes / bytes);
}

void Target::print(raw_ostream &os) const {
  llvm::interleaveComma(targetFields, os, [&](const TargetField &field) {
    os << field.key << " " << this->*field.member;
  });
}

static TargetSystemSpecAttr systemSpecOf(Operation *op) {
  return op->getAttrOfType<TargetSystemSpecAttr>(
      DLTIDialect::kTargetSystemDescAttrName);
}

void berth::attachTarget(ModuleOp module, const Target &target) {
  MLIRContext *context = module.getContext();
  context->loadDialect<DLTIDialect>();
  Builder builder(context);
  SmallVector<DataLayoutEntryInterface> numbers, devices;
  for (const TargetField &field : targetFields)
    numbers.push_back(DataLayoutEntryAttr::get(
        builder.getStringAttr(field.key),
        builder.getI64IntegerAttr(target.*field.member)));

  StringAttr name = builder.getStringAttr(deviceName);
  if (TargetSystemSpecAttr old = systemSpecOf(module))
    for (DataLayoutEntryInterface device : old.getEntries())
      if (device.getKey() != DataLayoutEntryKey(name))
        devices.push_back(device);
  devices.push_back(DataLayoutEntryAttr::get(
      name, TargetDeviceSpecAttr::get(context, numbers)));
  module->setAttr(DLTIDialect::kTargetSystemDescAttrName,
                  TargetSystemSpecAttr::get(context, devices));
}

static Target readTarget(TargetDeviceSpecInterface device) {
  Target target;
  for (DataLayoutEntryInterface entry : device.getEntries()) {
    auto key = dyn_cast<StringAttr>(entry.getKey());
    auto number = dyn_cast<IntegerAttr>(entry.getValue());
    for (const TargetField &field : targetFields)
      if (key && number && key == field.key)
        target.*field.member =
            std::clamp(number.getValue().trySExtValue().value_or(field.max),
                       field.min, field.max);
  }
  return target;
}

Target berth::targetOf(Operation *op) {
  StringAttr name = StringAttr::get(op->getContext(), deviceName);
  for (; op; op = op->getParentOp())
    if (TargetSystemSpecAttr system = systemSpecOf(op))
      if (auto device = system.getDeviceSpecForDeviceID(name))
        return readTarget(*device);
  return {};
}
