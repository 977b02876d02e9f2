// What stock conversion to the LLVM dialect writes wrongly, mended in that
// dialect.
//
//   llvm.getelementptr inbounds|nuw %p[%i]  =>  llvm.getelementptr inbounds
//   %p[%i] llvm.cmpxchg %p, %old, %new : f32       =>  the same on their bits,
//   as i32

#include "CodeGen/ToLLVM/Workarounds/Workarounds.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace berth;

bool berth::mayStrideBackward(ModuleOp module) {
  auto mayBeNegative = [](Type type) {
    auto memref = dyn_cast<MemRefType>(type);
    // A dynamic stride counts too, since `kDynamic` is negative.
    return memref && !memref.getLayout().isIdentity() && memref.isStrided() &&
           llvm::any_of(memref.getStridesAndOffset().first,
                        [](int64_t stride) { return stride < 0; });
  };
  return module
      .walk([&](Operation *op) {
        return WalkResult(
            failure(llvm::any_of(op->getOperandTypes(), mayBeNegative)));
      })
      .wasInterrupted();
}

// Workaround backward-stride: upstream promises LLVM that no address goes
// backward.
void berth::allowBackwardStrides(ModuleOp module) {
  module.walk([](Operation *op) {
    auto relax = [](auto arithmetic) {
      if (arithmetic)
        arithmetic.setOverflowFlags(bitEnumClear(
            arithmetic.getOverflowFlags(), LLVM::IntegerOverflowFlags::nuw));
    };
    relax(dyn_cast<LLVM::AddOp>(op));
    relax(dyn_cast<LLVM::MulOp>(op));
    if (auto address = dyn_cast<LLVM::GEPOp>(op))
      address.setNoWrapFlags(
          bitEnumClear(address.getNoWrapFlags(), LLVM::GEPNoWrapFlags::nuw));
  });
}

// Workaround atomic-float: upstream compares and exchanges floats, which LLVM
// does only with integers.
void berth::exchangeFloatsAsBits(ModuleOp module) {
  module.walk([](LLVM::AtomicCmpXchgOp op) {
    auto real = dyn_cast<FloatType>(op.getVal().getType());
    if (!real)
      return;
    ImplicitLocOpBuilder builder(op.getLoc(), op);
    Type bits = builder.getIntegerType(real.getWidth());
    for (OpOperand *use : {&op.getCmpMutable(), &op.getValMutable()})
      use->set(LLVM::BitcastOp::create(builder, bits, use->get()));
    op.getResult().setType(LLVM::LLVMStructType::getLiteral(
        op.getContext(), {bits, builder.getI1Type()}));
    for (Operation *user : op->getUsers()) {
      Value old = user->getResult(0);
      if (old.getType() != real)
        continue;
      old.setType(bits);
      builder.setInsertionPointAfter(user);
      auto back = LLVM::BitcastOp::create(builder, real, old);
      old.replaceAllUsesExcept(back, back);
    }
  });
}
