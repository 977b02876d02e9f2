#include "Conversion/Bufferize/Workarounds/Reallocs.h"

#include "Builders/AllocOps.h"
#include "Builders/ViewOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;

static void expandRealloc(memref::ReallocOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Value source = op.getSource();
  SmallVector<Value, 1> sizes;
  if (op.getDynamicResultSize())
    sizes.push_back(op.getDynamicResultSize());
  auto keep = [&] {
    return writeDenseView(builder, op.getLoc(), source, op.getType(), sizes);
  };
  auto grow = [&] {
    Value larger = memref::AllocOp::create(builder, op.getType(), sizes,
                                           op.getAlignmentAttr());
    SmallVector<Value, 1> oldSizes;
    if (!op.getSource().getType().hasStaticShape())
      oldSizes.push_back(memref::DimOp::create(builder, source, 0));
    memref::CopyOp::create(builder, source,
                           writeDenseView(builder, op.getLoc(), larger,
                                          op.getSource().getType(), oldSizes));
    writeFree(builder, op.getLoc(), source);
    return larger;
  };

  Value result;
  if (sizes.empty() && op.getSource().getType().hasStaticShape()) {
    result = op.getSource().getType().getDimSize(0) < op.getType().getDimSize(0)
                 ? grow()
                 : keep();
  } else {
    Value old = memref::DimOp::create(builder, source, 0);
    Value wanted = sizes.empty() ? arith::ConstantIndexOp::create(
                                       builder, op.getType().getDimSize(0))
                                 : sizes[0];
    auto branch = scf::IfOp::create(
        builder, op.getType(),
        arith::CmpIOp::create(builder, arith::CmpIPredicate::ult, old, wanted),
        /*withElseRegion=*/true);
    builder.setInsertionPointToStart(branch.thenBlock());
    scf::YieldOp::create(builder, grow());
    builder.setInsertionPointToStart(branch.elseBlock());
    scf::YieldOp::create(builder, keep());
    result = branch.getResult(0);
  }
  op.replaceAllUsesWith(result);
  op.erase();
}

void berth::expandReallocs(ModuleOp module) { module.walk(expandRealloc); }
