// The members of `Policy`. They lie in this layer since every layer that writes
// an allocation asks the policy. Transforms/Policy applies its callbacks.

#include "berth/Policy.h"

#include "Builders/AllocOps.h"
#include "Builders/MemRefTypes.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace berth;

bool Policy::isValidAlignment(int64_t bytes) {
  return bytes > 0 && bytes <= maxAlignment && llvm::isPowerOf2_64(bytes);
}

std::string Policy::nameOf(Attribute space) {
  if (!space)
    return "0";
  if (auto number = dyn_cast<IntegerAttr>(space))
    return std::to_string(number.getValue().getLimitedValue());
  return llvm::formatv("{0}", space);
}

/// Returns `member` for the first of `spaces` that sets it, or else the one
/// that holds everywhere.
template <typename T>
static const T &lookUp(const Policy &policy, T SpacePolicy::*member,
                       std::initializer_list<Attribute> spaces) {
  for (Attribute space : spaces) {
    auto found = policy.spaces.find(Policy::nameOf(space));
    if (found != policy.spaces.end() && found->second.*member)
      return found->second.*member;
  }
  return policy.everywhere.*member;
}

int64_t Policy::alignmentIn(Attribute space) const {
  return lookUp(*this, &SpacePolicy::alignment, {space}).value_or(64);
}

Workspace Policy::workspaceIn(Attribute space) const {
  return lookUp(*this, &SpacePolicy::workspace, {space})
      .value_or(Workspace::Heap);
}

const SpacePolicy::Allocate &Policy::allocateIn(Attribute space) const {
  return lookUp(*this, &SpacePolicy::allocate, {space});
}

const SpacePolicy::Free &Policy::freeIn(Attribute space) const {
  return lookUp(*this, &SpacePolicy::free, {space});
}

const SpacePolicy::Copy &Policy::copyBetween(Attribute from,
                                             Attribute to) const {
  return lookUp(*this, &SpacePolicy::copy, {to, from});
}

Policy Policy::from(const bufferization::BufferizationOptions &options) {
  Policy policy;
  policy.everywhere.alignment = std::max(options.bufferAlignment, 1U);
  policy.everywhere.allocate = options.allocationFn.value_or(nullptr);
  policy.everywhere.copy = options.memCpyFn.value_or(nullptr);
  return policy;
}

void Policy::applyTo(bufferization::BufferizationOptions &options) const {
  options.bufferAlignment = alignmentIn({});
  options.allocationFn = [*this](OpBuilder &builder, Location location,
                                 MemRefType type, ValueRange sizes,
                                 unsigned) -> FailureOr<Value> {
    Attribute space = type.getMemorySpace();
    if (const SpacePolicy::Allocate &allocate = allocateIn(space))
      return allocate(builder, location, type, sizes, alignmentIn(space));
    return writeAlloc(builder, location, *this, type, sizes).getResult();
  };
  options.memCpyFn = [*this](OpBuilder &builder, Location location, Value from,
                             Value to) {
    if (const SpacePolicy::Copy &copy = copyBetween(spaceOf(from), spaceOf(to)))
      return copy(builder, location, from, to);
    memref::CopyOp::create(builder, location, from, to);
    return success();
  };
}
