#include "Transforms/Policy/DmaCalls.h"

#include "Builders/CAdapter.h"
#include "Transforms/Policy/DmaOperands.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;

constexpr StringLiteral dmaStartName = "berth_dma_start",
                        dmaWaitName = "berth_dma_wait";

/// Declares the engine's function `name`, for a call with `operands`.
static LogicalResult declareEngineFunction(CAdapter &out, StringRef name,
                                           AllocatorRole role,
                                           ValueRange operands,
                                           ArrayRef<Type> parameters) {
  for (Type type : operands.getTypes())
    if (!out.lowerType(type))
      return emitError(out.getLoc())
             << "'" << name << "' takes addresses, and " << type
             << " has none in LLVM; give its memory space as a number";
  // The name is fixed, so a symbol of the user's is no choice of engine.
  if (Operation *existing = out.findSymbol();
      existing && marks::allocator.get(existing) != role)
    return emitError(existing->getLoc())
           << "'" << name << "' is the name of the C function that DMA ops "
           << "call; give this symbol another name";
  return out.declare(/*result=*/nullptr, parameters);
}

/// Writes the address of `element`; or with `offset`, that of the element at
/// that offset from the aligned pointer of its memref.
static Value writeAddress(CAdapter &out, const DmaElement &element,
                          Value offset = {}) {
  Value base = out.descriptorOf(element.memref).alignedPtr(out, out.getLoc());
  base = out.castPointer(base, out.pointerType());
  return out.advance(base, element.type(),
                     out.fromIndex(offset ? offset : element.writeOffset(out)));
}

static void writeStartBody(CAdapter &out, const DmaStartOperands &start) {
  Value tag = writeAddress(out, start.tag);
  Value elementBytes = out.bytesOf(start.from.type(), out.constant(1));
  auto inBytes = [&](Value elements) {
    return out.multiply(out.fromIndex(elements), elementBytes);
  };
  for (auto [number, runs] : llvm::enumerate(start.writeRuns(out))) {
    OpBuilder::InsertionGuard guard(out);
    // The short last run is nearly always empty.
    if (number) {
      Value length = out.fromIndex(runs.length);
      Value isLeft = arith::CmpIOp::create(out, arith::CmpIPredicate::ne,
                                           length, out.constant(0));
      out.setInsertionPointToStart(
          scf::IfOp::create(out, isLeft, /*withElseRegion=*/false).thenBlock());
    }
    out.callC({tag, writeAddress(out, start.to, runs.to.offset),
               writeAddress(out, start.from, runs.from.offset),
               out.fromIndex(runs.count), inBytes(runs.length),
               inBytes(runs.to.step), inBytes(runs.from.step)});
  }
}

LogicalResult berth::callDmaStart(OpBuilder &builder, Location location,
                                  ValueRange operands) {
  CAdapter out(builder, location, dmaStartName, AllocatorRole::DmaStart);
  Type pointer = out.pointerType(), size = out.sizeType();
  if (failed(declareEngineFunction(
          out, dmaStartName, AllocatorRole::DmaStart, operands,
          {pointer, pointer, pointer, size, size, size, size})))
    return failure();
  out.writeCall(operands, [&](ValueRange arguments) {
    writeStartBody(out, *parseDmaStart(arguments));
  });
  return success();
}

LogicalResult berth::callDmaWait(OpBuilder &builder, Location location,
                                 ValueRange operands) {
  CAdapter out(builder, location, dmaWaitName, AllocatorRole::DmaWait);
  if (failed(declareEngineFunction(out, dmaWaitName, AllocatorRole::DmaWait,
                                   operands, out.pointerType())))
    return failure();
  out.writeCall(operands, [&](ValueRange arguments) {
    out.callC(writeAddress(out, *parseDmaWait(arguments)));
  });
  return success();
}
