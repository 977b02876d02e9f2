#include "Policy/Policy.h"

#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace berth;

bool Policy::isValidAlignment(int64_t bytes) {
  return bytes > 0 && bytes <= maxAlignment && llvm::isPowerOf2_64(bytes);
}

Value Policy::allocate(OpBuilder &builder, Location location, MemRefType type,
                       ValueRange sizes, int64_t atLeast) const {
  return memref::AllocOp::create(
      builder, location, type, sizes,
      builder.getI64IntegerAttr(std::max(alignment, atLeast)));
}

Operation *Policy::free(OpBuilder &builder, Location location,
                        Value memref) const {
  auto type = dyn_cast<MemRefType>(memref.getType());
  if (type && !type.getLayout().isIdentity() && type.isStrided() &&
      !memref.getDefiningOp<memref::AllocOp>())
    memref = memref::ExtractStridedMetadataOp::create(builder, location, memref)
                 .getBaseBuffer();

  // Stock lowering calls `free`, which takes a pointer in the default space.
  auto base = cast<BaseMemRefType>(memref.getType());
  if (isa_and_nonnull<IntegerAttr>(base.getMemorySpace())) {
    Type plain = UnrankedMemRefType::get(base.getElementType(), Attribute());
    if (auto ranked = dyn_cast<MemRefType>(base))
      plain = MemRefType(MemRefType::Builder(ranked).setMemorySpace({}));
    memref =
        memref::MemorySpaceCastOp::create(builder, location, plain, memref);
  }
  return memref::DeallocOp::create(builder, location, memref);
}

void Policy::copy(OpBuilder &builder, Location location, Value from,
                  Value to) const {
  memref::CopyOp::create(builder, location, from, to);
}

void Policy::applyTo(bufferization::BufferizationOptions &options) const {
  options.bufferAlignment = std::min<int64_t>(alignment, 1U << 31);
  options.allocationFn = [*this](OpBuilder &builder, Location location,
                                 MemRefType type, ValueRange sizes,
                                 unsigned) -> FailureOr<Value> {
    return allocate(builder, location, type, sizes);
  };
  options.memCpyFn = [*this](OpBuilder &builder, Location location, Value from,
                             Value to) {
    copy(builder, location, from, to);
    return success();
  };
}
