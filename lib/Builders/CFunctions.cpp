// The callbacks of berth/Policy.h that allocate, free and copy by calling C
// functions, each through an adapter, whose name ends in a hash of its type.
//
//   %a = memref.alloc(%n)         %a = call @my_alloc.9c2e(%n)
//   memref.copy %b, %a       =>   call @my_copy.07d1(%b, %a)
//   memref.dealloc %a             call @my_free.1f3a(%a)

#include "Builders/CAdapter.h"
#include "Builders/ViewOps.h"
#include "berth/Policy.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;

static Value writeAllocateBody(CAdapter &out, MemRefType type,
                               ValueRange dynamicSizes, int64_t alignment) {
  Location location = out.getLoc();
  auto descriptor =
      MemRefDescriptor::poison(out, location, out.lowerType(type));
  Value count = out.constant(1);
  for (int64_t i = type.getRank(); i--;) {
    Value size = type.isDynamicDim(i)
                     ? out.fromIndex(dynamicSizes[type.getDynamicDimIndex(i)])
                     : out.constant(type.getDimSize(i));
    descriptor.setSize(out, location, i, size);
    descriptor.setStride(out, location, i, count);
    count = out.multiply(count, size);
  }
  // The size is never 0, so that each block has an address of its own, and it
  // is a multiple of the alignment, as `aligned_alloc` requires.
  Value bytes = out.bytesOf(type, count);
  bytes = arith::MaxUIOp::create(out, bytes, out.constant(1));
  bytes = arith::AddIOp::create(out, bytes, out.constant(alignment - 1));
  bytes = arith::AndIOp::create(out, bytes, out.constant(-alignment));
  Value block = out.callC({out.constant(alignment), bytes});
  Value null = LLVM::ZeroOp::create(out, out.pointerType());
  cf::AssertOp::create(
      out, LLVM::ICmpOp::create(out, LLVM::ICmpPredicate::ne, block, null),
      "berth: out of memory");
  block = out.castPointer(block, descriptor.getElementPtrType());
  descriptor.setAllocatedPtr(out, location, block);
  descriptor.setAlignedPtr(out, location, block);
  descriptor.setConstantOffset(out, location, 0);
  return out.toMemRef(descriptor, type);
}

SpacePolicy::Allocate berth::allocateByCalling(std::string name) {
  auto write = [name](OpBuilder &builder, Location location, MemRefType type,
                      ValueRange sizes, unsigned wanted) -> FailureOr<Value> {
    CAdapter out(builder, location, name, AllocatorRole::Alloc);
    if (!type.getLayout().isIdentity() || !out.lowerType(type) ||
        failed(
            out.declare(out.pointerType(), {out.sizeType(), out.sizeType()})))
      return failure();
    int64_t alignment = llvm::PowerOf2Ceil(std::max(wanted, 1U));
    func::CallOp call =
        out.writeCall(sizes, type, alignment, [&](ValueRange arguments) {
          return writeAllocateBody(out, type, arguments, alignment);
        });
    marks::alignment.set(call, alignment);
    return call.getResult(0);
  };
  return {write, std::move(name)};
}

static void writeFreeBody(CAdapter &out, Value memref) {
  // Each descriptor starts with the same pointer, whatever its rank.
  if (isa<UnrankedMemRefType>(memref.getType()))
    memref = writeBaseView(out, out.getLoc(), memref);
  Value block = out.descriptorOf(memref).allocatedPtr(out, out.getLoc());
  out.callC(out.castPointer(block, out.pointerType()));
}

SpacePolicy::Free berth::freeByCalling(std::string name) {
  auto write = [name](OpBuilder &builder, Location location, Value memref) {
    CAdapter out(builder, location, name, AllocatorRole::Free);
    if (!out.lowerType(memref.getType()) ||
        failed(out.declare(/*result=*/nullptr, out.pointerType())))
      return failure();
    out.writeCall(memref, [&](ValueRange arguments) {
      writeFreeBody(out, arguments[0]);
    });
    return success();
  };
  return {write, std::move(name)};
}

/// The first dimension from which on the elements are surely contiguous.
static int64_t firstContiguousDimension(Value memref) {
  auto type = cast<MemRefType>(memref.getType());
  if (type.getLayout().isIdentity())
    return 0;
  return type.getRank() - type.getNumContiguousTrailingDims();
}

/// Loops over the outer dimensions, and calls the C function for each run that
/// is contiguous in both memrefs.
static void writeCopyBody(CAdapter &out, Value from, Value to) {
  Location location = out.getLoc();
  auto type = cast<MemRefType>(from.getType());
  int64_t numLoops =
      std::max(firstContiguousDimension(from), firstContiguousDimension(to));
  MemRefDescriptor source = out.descriptorOf(from);
  MemRefDescriptor target = out.descriptorOf(to);
  Value runLength = out.constant(1);
  for (int64_t i = numLoops; i < type.getRank(); ++i)
    runLength = out.multiply(runLength, source.size(out, location, i));
  Value bytes = out.bytesOf(type, runLength);

  OpBuilder::InsertionGuard guard(out);
  SmallVector<Value> indices;
  for (int64_t i = 0; i < numLoops; ++i) {
    Value zero = out.constant(0), one = out.constant(1);
    auto loop =
        scf::ForOp::create(out, zero, source.size(out, location, i), one);
    out.setInsertionPointToStart(loop.getBody());
    indices.push_back(loop.getInductionVar());
  }
  auto addressIn = [&](MemRefDescriptor descriptor) {
    Value offset = descriptor.offset(out, location);
    for (auto [i, index] : llvm::enumerate(indices))
      offset = arith::AddIOp::create(
          out, offset,
          out.multiply(index, descriptor.stride(out, location, i)));
    Value base = descriptor.alignedPtr(out, location);
    return out.advance(out.castPointer(base, out.pointerType()), type, offset);
  };
  out.callC({addressIn(target), addressIn(source), bytes});
}

SpacePolicy::Copy berth::copyByCalling(std::string name) {
  auto write = [name](OpBuilder &builder, Location location, Value from,
                      Value to) {
    CAdapter out(builder, location, name, AllocatorRole::Copy);
    auto isAddressable = [&](Value memref) {
      return isa<MemRefType>(memref.getType()) &&
             out.lowerType(memref.getType());
    };
    if (!isAddressable(from) || !isAddressable(to)) {
      emitWarning(location) << "this copy does not go through '" << name
                            << "', which needs ranked, strided memrefs";
      memref::CopyOp::create(builder, location, from, to);
      return success();
    }
    if (failed(out.declare(
            /*result=*/nullptr,
            {out.pointerType(), out.pointerType(), out.sizeType()})))
      return failure();
    out.writeCall({from, to}, [&](ValueRange arguments) {
      writeCopyBody(out, arguments[0], arguments[1]);
    });
    return success();
  };
  return {write, std::move(name)};
}
