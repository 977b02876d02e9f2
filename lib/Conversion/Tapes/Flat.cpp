#include "Conversion/Tapes/Flat.h"

#include "Builders/AllocOps.h"
#include "Conversion/Tapes/IndexVariable.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

Value tape::allocateArray(ImplicitLocOpBuilder &builder, StringRef name,
                          Type type, SizeExpr length, SizeMaterializer &sizes,
                          const Policy &policy, int64_t alignment) {
  SmallVector<Value, 1> dynamicSizes;
  if (!length.asConstant())
    dynamicSizes.push_back(sizes.materialize(length));
  return writeAlloc(
      builder, NameLoc::get(builder.getStringAttr(name), builder.getLoc()),
      policy,
      MemRefType::get({length.asConstant().value_or(ShapedType::kDynamic)},
                      type),
      dynamicSizes, alignment);
}

void tape::lowerToFlat(CreateOp create, SizeExpr depth, SizeMaterializer &sizes,
                       const Policy &policy) {
  ContainerWriter atCreate(create);
  Value values;
  if (depth)
    values = allocateArray(atCreate, "tape", valueTypeOf(create), depth, sizes,
                           policy);
  IndexVariable variable(atCreate);
  for (Operation *op : llvm::to_vector(create->getUsers())) {
    ContainerWriter writer(op);
    Value top = variable.load(writer);
    Value one = writer.index(1);
    if (auto push = dyn_cast<PushOp>(op)) {
      if (values)
        memref::StoreOp::create(writer, push.getValue(), values, top);
      top = writer.add(top, one);
    } else {
      writer.require(
          writer.compare(arith::CmpIPredicate::ne, top, writer.index(0)),
          emptyPopMessage);
      top = writer.subtract(top, one);
      if (values)
        op->replaceAllUsesWith(memref::LoadOp::create(writer, values, top));
    }
    variable.store(writer, top);
    op->erase();
  }
  create.erase();
  variable.promote();
}
