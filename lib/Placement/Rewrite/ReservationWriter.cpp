#include "Placement/Rewrite/ReservationWriter.h"

#include "Dialect/Marks.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

using namespace mlir;
using namespace berth;

void berth::writeCheck(OpBuilder &builder, Location location,
                       arith::CmpIPredicate predicate, Value a, Value b,
                       const Twine &message) {
  Value holds = arith::CmpIOp::create(builder, location, predicate, a, b);
  marks::check.set(cf::AssertOp::create(builder, location, holds,
                                        ("berth: " + message).str()));
}

void ReservationWriter::checkSizes(memref::AllocOp alloc,
                                   const Reservation &reservation) {
  for (auto [operand, size] : llvm::zip_equal(alloc.getDynamicSizesMutable(),
                                              reservation.dynamicSizes)) {
    if (size.exact)
      operand.set(materialize(size.exact));
    if (size.isTight ||
        !checked.insert({alloc->getBlock(), operand.get(), size.upper}).second)
      continue;
    Value upper = materialize(size.upper);
    OpBuilder builder(alloc);
    writeCheck(builder, alloc.getLoc(), arith::CmpIPredicate::sle,
               operand.get(), upper,
               "a buffer is larger than its place in the arena");
  }
}
