// Makes a use of a dead buffer show in a program's results.
//
//     linalg.copy ins(%a) outs(%b)      linalg.copy ins(%a) outs(%b)
//     // %a is dead                 ->  %bytes = memref.view
//     %arena[%offset_of_a]
//                                       linalg.fill ins(%poison) outs(%bytes)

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
/// A point at which the bytes of a buffer are to be poisoned.
struct PoisonFill {
  BlockPoint point;
  const CheckedBuffer *buffer;
  Value arena;
};
} // namespace

/// Whether no live buffer has bytes of `dead` at `index`. Where paths join, one
/// that is live on another path may have them.
static bool areBytesFree(const CheckedBuffer &dead, const CheckedArena &arena,
                         PointIndex index) {
  return llvm::none_of(arena.buffers, [&](const CheckedBuffer &other) {
    return (!other.hasExtent() ||
            (*other.offset < dead.end() && *dead.offset < other.end())) &&
           other.isLiveAt(index);
  });
}

static void
findFills(const CheckedArena &arena, const ControlFlow &control,
          std::map<std::pair<PointIndex, PointIndex>, PoisonFill> &fills) {
  // The lifetime of such a buffer may go on beyond what was traced.
  if (llvm::any_of(arena.buffers, [](const CheckedBuffer &buffer) {
        return !buffer.trace.violations.empty();
      }))
    return;
  for (const CheckedBuffer &buffer : arena.buffers) {
    if (!buffer.hasExtent() || buffer.trace.isUsedUnseen)
      continue;
    for (BlockPoint point : buffer.trace.deaths) {
      if (!point.op)
        continue;
      if (Operation *whole = control.unorderedParent(point.op))
        point = BlockPoint::after(whole);
      if (point.op && areBytesFree(buffer, arena, control.indexOf(point)))
        fills.try_emplace({control.indexOf(point),
                           control.during(buffer.value.getDefiningOp())},
                          PoisonFill{point, &buffer, arena.value});
    }
  }
}

/// Fills a temporary in a result argument. That is not made of bytes, so its
/// elements are filled.
static void writeTyped(OpBuilder &builder,
                       memref::ReinterpretCastOp temporary) {
  Type element = temporary.getType().getElementType();
  if (!element.isIntOrIndexOrFloat() || temporary->getNumOperands() > 1)
    return;
  Location location = temporary.getLoc();
  Operation *elements = builder.clone(*temporary);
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

static void writePoison(PoisonFill fill) {
  OpBuilder builder(fill.point.op);
  if (auto temporary =
          fill.buffer->value.getDefiningOp<memref::ReinterpretCastOp>())
    return writeTyped(builder, temporary);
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

/// Poisons a block that goes back to its pool, after it is read and before it
/// is linked to the other free ones. The heap poisons its own blocks.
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

/// Stops the program at a poisoned block. Each retain and release asks whether
/// its block exists, by a word that no live block has poison in. The unplanned
/// program has the same counts, so it would go wrong in the same way, and
/// comparing results could not tell.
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
  UseModel uses(module);
  for (const std::unique_ptr<ControlFlow> &control : uses.functions()) {
    std::vector<CheckedArena> arenas = findArenas(*control, uses);
    std::map<std::pair<PointIndex, PointIndex>, PoisonFill> fills;
    for (const CheckedArena &arena : arenas)
      findFills(arena, *control, fills);
    for (const PoisonFill &fill : llvm::make_second_range(fills))
      writePoison(fill);
  }
}
