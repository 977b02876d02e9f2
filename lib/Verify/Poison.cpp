// Makes a use of a dead buffer show in a program's results.

#include "Dialect/Routines.h"
#include "Verify/Arenas.h"
#include "Verify/Verify.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

#include <map>

using namespace mlir;
using namespace berth;
using namespace berth::verify;

namespace {
struct Fill {
  Position position;
  const PlacedBuffer *buffer;
  Value arena;
};
} // namespace

/// Where paths join, a buffer that has died on one may have given its bytes to
/// a buffer that is live on another.
static bool areBytesFree(const PlacedBuffer &dead, const Arena &arena,
                         Tick tick) {
  return llvm::none_of(arena.buffers, [&](const PlacedBuffer &other) {
    return (!other.hasExtent() ||
            (*other.offset < dead.end() && *dead.offset < other.end())) &&
           other.isLiveAt(tick);
  });
}

static void findFills(const Arena &arena, const Control &control,
                      std::map<std::pair<Tick, Tick>, Fill> &fills) {
  // The lifetime of such a buffer may go on beyond what was traced.
  if (llvm::any_of(arena.buffers, [](const PlacedBuffer &buffer) {
        return !buffer.trace.mishaps.empty();
      }))
    return;
  for (const PlacedBuffer &buffer : arena.buffers) {
    if (!buffer.hasExtent() || buffer.trace.isUsedUnseen)
      continue;
    for (Position position : buffer.trace.deaths) {
      if (!position.op)
        continue;
      if (Operation *whole = control.unorderedParent(position.op))
        position = Position::after(whole);
      if (position.op && areBytesFree(buffer, arena, control.at(position)))
        fills.try_emplace({control.at(position),
                           control.during(buffer.value.getDefiningOp())},
                          Fill{position, &buffer, arena.value});
    }
  }
}

/// A result argument is not made of bytes, so its elements are filled.
static void writeTyped(OpBuilder &builder, memref::ReinterpretCastOp guest) {
  Type element = guest.getType().getElementType();
  if (!element.isIntOrIndexOrFloat() || guest->getNumOperands() > 1)
    return;
  Location location = guest.getLoc();
  Operation *elements = builder.clone(*guest);
  elements->setDiscardableAttrs(builder.getDictionaryAttr({}));
  unsigned width = element.isIndex() ? IndexType::kInternalStorageBitWidth
                                     : element.getIntOrFloatBitWidth();
  APInt bits =
      APInt::getSplat(std::max(width, 8U), APInt(8, poisonByte)).trunc(width);
  TypedAttr poison;
  if (auto real = dyn_cast<FloatType>(element))
    poison = FloatAttr::get(real, APFloat(real.getFloatSemantics(), bits));
  else if (element.isSignlessIntOrIndex())
    poison = IntegerAttr::get(element, bits);
  else
    return elements->erase();
  linalg::FillOp::create(
      builder, location,
      arith::ConstantOp::create(builder, location, poison).getResult(),
      elements->getResult(0));
}

static void write(Fill fill) {
  OpBuilder builder(fill.position.op);
  if (auto guest =
          fill.buffer->value.getDefiningOp<memref::ReinterpretCastOp>())
    return writeTyped(builder, guest);
  Location location = fill.buffer->value.getLoc();
  auto type =
      MemRefType::get({*fill.buffer->bytes}, builder.getI8Type(), AffineMap(),
                      cast<MemRefType>(fill.arena.getType()).getMemorySpace());
  Value offset =
      arith::ConstantIndexOp::create(builder, location, *fill.buffer->offset);
  Value bytes = memref::ViewOp::create(builder, location, type, fill.arena,
                                       offset, ValueRange());
  Value poison = arith::ConstantOp::create(
      builder, location, builder.getI8IntegerAttr(int8_t(poisonByte)));
  linalg::FillOp::create(builder, location, poison, bytes);
}

/// A cell that goes back to its pool is read, and then linked to the other free
/// ones. The heap poisons its own cells.
static void poisonDisposed(func::FuncOp dispose) {
  auto link = llvm::find_if(dispose.front(), [](Operation &op) {
    return isRoutine(&op, RoutineRole::Set);
  });
  if (link == dispose.front().end() || dispose.getNumArguments() != 2 ||
      !isa<MemRefType>(dispose.getArgument(1).getType()))
    return;
  ImplicitLocOpBuilder builder(link->getLoc(), &*link);
  Value poison = arith::ConstantOp::create(
      builder, builder.getI8IntegerAttr(int8_t(poisonByte)));
  linalg::FillOp::create(builder, poison, Value(dispose.getArgument(1)));
}

/// Each retain and release asks whether its cell exists, by a word that no live
/// cell has poison in. The unplanned program has the same counts, so it would
/// go wrong in the same way, and comparing results could not tell.
static void refusePoisoned(func::FuncOp exists) {
  auto get = llvm::find_if(exists.front(), [](Operation &op) {
    return isRoutine(&op, RoutineRole::Get) && op.getNumResults() &&
           op.getResult(0).getType().isIndex();
  });
  if (get == exists.front().end())
    return;
  exists.getContext()->loadDialect<cf::ControlFlowDialect>();
  ImplicitLocOpBuilder builder(get->getLoc(), exists.getContext());
  builder.setInsertionPointAfter(&*get);
  Value poison = arith::ConstantIndexOp::create(
      builder, APInt::getSplat(64, APInt(8, poisonByte)).getSExtValue());
  Value isLive = arith::CmpIOp::create(builder, arith::CmpIPredicate::ne,
                                       get->getResult(0), poison);
  cf::AssertOp::create(builder, isLive,
                       "berth: a sequence, a tape or an element is used after "
                       "its last release");
}

void berth::poisonDeadBuffers(ModuleOp module) {
  module.walk([](func::FuncOp function) {
    if (!function.isExternal() && isRoutine(function, RoutineRole::Dispose))
      poisonDisposed(function);
    if (!function.isExternal() && isRoutine(function, RoutineRole::Exists))
      refusePoisoned(function);
  });
  Uses uses(module);
  for (const std::unique_ptr<Control> &control : uses.functions()) {
    std::vector<Arena> arenas = findArenas(*control, uses);
    std::map<std::pair<Tick, Tick>, Fill> fills;
    for (const Arena &arena : arenas)
      findFills(arena, *control, fills);
    for (const Fill &fill : llvm::make_second_range(fills))
      write(fill);
  }
}
