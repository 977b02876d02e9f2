#include "Placement/Deallocate/Guards.h"

#include "Dialect/Marks.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;

Value berth::writeAddress(OpBuilder &builder, Value memref) {
  auto address = memref::ExtractAlignedPointerAsIndexOp::create(
      builder, memref.getLoc(), memref);
  marks::compare.set(address);
  return address;
}

void berth::setInsertionPoint(OpBuilder &builder,
                              const DeallocationPoint &point) {
  using enum DeallocationPoint::Kind;
  Operation *op = point.op;
  if (point.kind == BlockStart)
    return builder.setInsertionPointToStart(point.block);
  if (point.kind == After)
    return builder.setInsertionPointAfter(op);
  if (point.kind == Before || isa<cf::BranchOp>(op))
    return builder.setInsertionPoint(op);

  Block *target = op->getSuccessor(point.successor);
  Block *between = builder.createBlock(
      op->getParentRegion(), std::next(op->getBlock()->getIterator()),
      target->getArgumentTypes(),
      SmallVector<Location>(target->getNumArguments(), op->getLoc()));
  op->setSuccessor(between, point.successor);
  builder.setInsertionPoint(cf::BranchOp::create(builder, op->getLoc(), target,
                                                 between->getArguments()));
}

SmallVector<Value> berth::writeEntryLoops(OpBuilder &builder, Value table,
                                          ValueRange initial,
                                          EntryLoopBody writeBody) {
  Location location = table.getLoc();
  SmallVector<Value> ends;
  for (int64_t i = 0; i < cast<MemRefType>(table.getType()).getRank(); ++i)
    ends.push_back(builder.createOrFold<memref::DimOp>(location, table, i));
  size_t rank = ends.size();
  Value zero = arith::ConstantIndexOp::create(builder, location, 0);
  Value one = arith::ConstantIndexOp::create(builder, location, 1);
  // Even a single entry gets a loop, which carries the mark.
  if (ends.empty())
    ends.push_back(one);
  scf::LoopNest nest = scf::buildLoopNest(
      builder, location, SmallVector<Value>(ends.size(), zero), ends,
      SmallVector<Value>(ends.size(), one), initial,
      [&](OpBuilder &inside, Location, ValueRange indices, ValueRange carried) {
        return writeBody(inside, indices.take_front(rank), carried);
      });
  marks::free.set(nest.loops.front());
  return nest.results;
}

/// Writes `guard && a != b`. A null `guard` stands for true.
static Value writeAndDiffers(OpBuilder &builder, Location location, Value guard,
                             Value a, Value b) {
  auto differs =
      arith::CmpIOp::create(builder, location, arith::CmpIPredicate::ne, a, b);
  marks::compare.set(differs);
  if (!guard)
    return differs;
  return arith::AndIOp::create(builder, location, guard, differs);
}

/// Writes `guard &&` no entry of `table` has `address`.
static Value writeAndNotInTable(OpBuilder &builder, Location location,
                                Value guard, Value address, Value table) {
  if (!guard)
    guard =
        arith::ConstantOp::create(builder, location, builder.getBoolAttr(true));
  auto writeBody = [&](OpBuilder &inside, ValueRange indices,
                       ValueRange carried) -> SmallVector<Value> {
    Value entry = memref::LoadOp::create(inside, location, table, indices);
    return {writeAndDiffers(inside, location, carried[0], address,
                            writeAddress(inside, entry))};
  };
  return writeEntryLoops(builder, table, guard, writeBody).front();
}

/// Writes the condition of `free`. Returns null if the buffer is always freed.
static Value writeGuard(OpBuilder &builder, const Deallocation &free,
                        OwnershipValueWriter &ownershipValues) {
  Value guard;
  if (free.needsIndicator)
    guard = ownershipValues.request(free.owner, OwnershipValue::Indicator);
  if (!free.comparesAddresses())
    return guard;

  Location location = free.owner.getLoc();
  auto writeBasePointer = [&](Value memref) {
    return free.needsBasePointers
               ? ownershipValues.request(memref, OwnershipValue::BasePointer)
               : writeAddress(builder, memref);
  };
  Value address = writeBasePointer(free.owner);
  for (Value retained : free.retained)
    guard = writeAndDiffers(builder, location, guard, address,
                            writeBasePointer(retained));
  for (memref::GlobalOp global : free.retainedGlobals) {
    Value fetched = memref::GetGlobalOp::create(
        builder, location, global.getType(), global.getSymName());
    guard = writeAndDiffers(builder, location, guard, address,
                            writeAddress(builder, fetched));
  }
  for (Value table : free.retainedTables)
    guard = writeAndNotInTable(builder, location, guard, address, table);
  return guard;
}

OpBuilder berth::writeIfLastOwner(OpBuilder &builder, const Deallocation &free,
                                  OwnershipValueWriter &ownershipValues) {
  Value guard = writeGuard(builder, free, ownershipValues);
  if (!guard)
    return builder;
  return scf::IfOp::create(builder, free.owner.getLoc(), guard,
                           /*withElseRegion=*/false)
      .getThenBodyBuilder();
}
