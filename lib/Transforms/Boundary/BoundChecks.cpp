#include "Transforms/Boundary/BoundChecks.h"

#include "Dialect/Marks.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace berth;

/// Text such as "dimension 0 of argument 1".
static std::string subjectOf(const Bound &bound) {
  std::string argument = "argument " + std::to_string(bound.argument);
  if (!bound.dimension)
    return argument;
  return "dimension " + std::to_string(*bound.dimension) + " of " + argument;
}

LogicalResult berth::verifyBound(FunctionOpInterface entry,
                                 const Bound &bound) {
  Type type = entry.getArgumentTypes()[bound.argument];
  auto error = [&] {
    return emitError(entry.getLoc()) << "cannot bound " << subjectOf(bound)
                                     << ", of type " << type << ": ";
  };
  if (bound.limit < 0)
    return error() << "the bound is negative";
  if (!bound.dimension) {
    if (!type.isSignlessIntOrIndex())
      return error()
             << "it is no signless integer; for a dimension, write ARG:DIM=N";
    return success();
  }
  if (!isa<RankedTensorType, MemRefType>(type))
    return error() << "it has no known rank; for an integer, write ARG=N";
  auto shaped = cast<ShapedType>(type);
  if (*bound.dimension >= shaped.getRank())
    return error() << "its rank is " << shaped.getRank();
  if (shaped.getDimSize(*bound.dimension) > bound.limit)
    return error() << "it is always above " << bound.limit;
  return success();
}

/// Returns `limit` in `type`, or the greatest unsigned number that `type` has.
static IntegerAttr limitAs(Type type, int64_t limit) {
  unsigned width = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
  if (width < 64)
    limit = std::min<int64_t>(limit, llvm::maxUIntN(width));
  return IntegerAttr::get(type, APInt(width, limit));
}

void berth::writeBoundChecks(FunctionOpInterface entry, ArrayRef<Bound> bounds,
                             BoundCheckLifetime lifetime) {
  auto builder =
      ImplicitLocOpBuilder::atBlockBegin(entry.getLoc(), &entry.front());
  for (const Bound &bound : bounds) {
    Value size = entry.getArgument(bound.argument);
    if (bound.dimension) {
      auto type = dyn_cast<MemRefType>(size.getType());
      if (!type || !type.isDynamicDim(*bound.dimension))
        continue;
      size = memref::DimOp::create(builder, size, *bound.dimension);
    }
    Value limit = arith::ConstantOp::create(
        builder, limitAs(size.getType(), bound.limit));
    auto check = cf::AssertOp::create(
        builder,
        arith::CmpIOp::create(builder, arith::CmpIPredicate::ule, size, limit),
        llvm::formatv("berth: {0} of '{1}' is outside its bound, 0 to {2}",
                      subjectOf(bound), entry.getName(), bound.limit)
            .str());
    if (lifetime == BoundCheckLifetime::Plan)
      marks::check.set(check);
  }
}
