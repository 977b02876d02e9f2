// A tape as a memref and the index of its top.

#include "Builders/StockOps.h"
#include "Conversion/Tapes/Steps.h"
#include "Dialect/Variables.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

Value tape::writeCounter(Writer &writer) {
  Value counter = memref::AllocaOp::create(
      writer, MemRefType::get({}, writer.getIndexType()));
  memref::StoreOp::create(writer, writer.index(0), counter, ValueRange());
  return counter;
}

void tape::promoteCounter(Value counter) {
  Writer writer(counter.getDefiningOp());
  // One that stays in memory is right too.
  (void)promoteVariable(
      counter.getDefiningOp(), writer.index(0), [](Operation *op) {
        return isa<memref::StoreOp>(op) ? op->getOperand(0) : Value();
      });
}

void tape::flatten(CreateOp create, Value depth, const Policy &policy) {
  Writer writer(create);
  Value values;
  if (depth) {
    int64_t size = getConstantIntValue(depth).value_or(ShapedType::kDynamic);
    auto type = MemRefType::get({size}, valueTypeOf(create));
    values = writeAlloc(
        writer, NameLoc::get(writer.getStringAttr("tape"), create.getLoc()),
        policy, type, Writer::dynamicOf(type, depth));
  }
  Value counter = writeCounter(writer);
  for (Operation *op : llvm::to_vector(create->getUsers())) {
    Writer here(op);
    Value top = memref::LoadOp::create(here, counter, ValueRange());
    Value one = here.index(1);
    if (auto push = dyn_cast<PushOp>(op)) {
      if (values)
        memref::StoreOp::create(here, push.getValue(), values, top);
      top = here.add(top, one);
    } else {
      here.require(here.compare(arith::CmpIPredicate::ne, top, here.index(0)),
                   emptyPop);
      top = here.subtract(top, one);
      if (values)
        op->replaceAllUsesWith(memref::LoadOp::create(here, values, top));
    }
    memref::StoreOp::create(here, top, counter, ValueRange());
    op->erase();
  }
  create.erase();
  promoteCounter(counter);
}
