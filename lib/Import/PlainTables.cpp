// Writes `krnl.seq*` ops on a table whose buffers are written in place, or that
// others see, as plain ops with every copy that onnx-mlir would make. An unset
// slot holds a view of a global that has no other use.

#include "Import/Tables.h"
#include "Plan/Marks.h"
#include "Policy/StockOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;
using namespace berth::krnl;
using enum arith::CmpIPredicate;

namespace {
class PlainWriter {
public:
  PlainWriter(Operation *op, SymbolTableCollection &symbols,
              const Policy &policy)
      : op(op), builder(op->getLoc(), op), symbols(symbols), policy(policy),
        table(tableOf(op)), entry(cast<MemRefType>(entryTypeOf(table))) {}

  void write(bool freesEntries) {
    StringRef name = nameOf(op);
    if (name == "seqalloc")
      op->replaceAllUsesWith(ValueRange(allocate(lengthOf(builder, op))));
    else if (name == "seqstore")
      store(copyOf(op->getOperand(0), entry), table, position(ult));
    else if (name == "seqextract")
      op->replaceAllUsesWith(ValueRange(extract()));
    else if (name == "seqinsert")
      op->replaceAllUsesWith(ValueRange(insert()));
    else
      free(freesEntries);
    op->erase();
  }

private:
  Value index(int64_t number) {
    return arith::ConstantIndexOp::create(builder, number);
  }
  Value length() { return builder.createOrFold<memref::DimOp>(table, 0); }
  Value load(Value i) { return memref::LoadOp::create(builder, table, i); }
  void store(Value element, Value into, Value i) {
    memref::StoreOp::create(builder, element, into, i);
  }

  Value position(arith::CmpIPredicate toLength) {
    Value place = positionOf(builder, op);
    cf::AssertOp::create(
        builder, arith::CmpIOp::create(builder, toLength, place, length()),
        "berth: a position is out of range for its sequence");
    return place;
  }

  void forEach(Value end, function_ref<void(Value)> body) {
    Value zero = index(0), one = index(1);
    auto loop = scf::ForOp::create(builder, zero, end, one);
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(loop.getBody());
    body(loop.getInductionVar());
  }

  void ifSet(Value element, function_ref<void()> body) {
    auto branch = scf::IfOp::create(builder, isSet(element));
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(branch.thenBlock());
    body();
  }

  Value blankGlobal() {
    auto type = MemRefType::get({1}, entry.getElementType(), nullptr,
                                entry.getMemorySpace());
    Operation *module = SymbolTable::getNearestSymbolTable(op);
    memref::GlobalOp blank;
    for (auto global : module->getRegion(0).getOps<memref::GlobalOp>())
      if (global.getName().starts_with("berth.unset") &&
          global.getType() == type)
        blank = global;
    if (!blank) {
      OpBuilder apart(op->getContext());
      blank = memref::GlobalOp::create(
          apart, op->getLoc(), "berth.unset", apart.getStringAttr("private"),
          type, apart.getUnitAttr(), /*constant=*/false, nullptr);
      symbols.getSymbolTable(module).insert(blank);
    }
    return memref::GetGlobalOp::create(builder, type, blank.getName());
  }

  Value blank(MemRefType type) {
    auto [strides, offset] = type.getStridesAndOffset();
    auto zeroIfOpen = [&](int64_t number) {
      return ShapedType::isDynamic(number) ? OpFoldResult(index(0))
                                           : builder.getIndexAttr(number);
    };
    return memref::ReinterpretCastOp::create(
        builder, type, blankGlobal(), zeroIfOpen(offset),
        llvm::map_to_vector(type.getShape(), zeroIfOpen),
        llvm::map_to_vector(strides, zeroIfOpen));
  }

  Value isSet(Value element) {
    auto addressOf = [&](Value memref) {
      auto address =
          memref::ExtractAlignedPointerAsIndexOp::create(builder, memref);
      address->setAttr(marks::compare, builder.getUnitAttr());
      return address;
    };
    Value unset = addressOf(blankGlobal());
    return arith::CmpIOp::create(builder, ne, addressOf(element), unset);
  }

  Value copyOf(Value element, MemRefType type) {
    auto [strides, offset] = type.getStridesAndOffset();
    SmallVector<OpFoldResult> sizes, steps(type.getRank());
    for (auto [i, size] : llvm::enumerate(type.getShape()))
      sizes.push_back(
          ShapedType::isDynamic(size)
              ? OpFoldResult(builder.createOrFold<memref::DimOp>(element, i))
              : builder.getIndexAttr(size));
    Value copy;
    if (type.getLayout().isIdentity()) {
      copy = writeAlloc(builder, op->getLoc(), policy, type,
                        decomposeMixedValues(sizes).second);
    } else {
      // A stride that the type leaves open clears all that lies within it.
      Value span = index(1);
      for (int64_t i : llvm::reverse(llvm::seq(type.getRank()))) {
        bool isOpen = ShapedType::isDynamic(strides[i]);
        steps[i] = isOpen ? OpFoldResult(span) : builder.getIndexAttr(strides[i]);
        span = arith::MulIOp::create(
            builder, isOpen ? span : index(strides[i]),
            getValueOrCreateConstantIndexOp(builder, op->getLoc(), sizes[i]));
      }
      copy = writeStridedAlloc(builder, op->getLoc(), policy, type,
                               ShapedType::isDynamic(offset)
                                   ? OpFoldResult(index(0))
                                   : builder.getIndexAttr(offset),
                               sizes, steps);
    }
    writeCopy(builder, op->getLoc(), policy, element, copy);
    return copy;
  }

  Value allocate(Value count) {
    auto type = cast<MemRefType>(op->getResultTypes()[0]);
    Value made = writeAlloc(builder, op->getLoc(), policy, type,
                            type.hasStaticShape() ? ValueRange() : count);
    Value unset = blank(cast<MemRefType>(type.getElementType()));
    forEach(count, [&](Value i) { store(unset, made, i); });
    return made;
  }

  Value extract() {
    Value place = position(ult), element = load(place);
    cf::AssertOp::create(builder, isSet(element),
                         "berth: an unset slot of a sequence is read");
    auto type = cast<MemRefType>(op->getResultTypes()[0]);
    if (movesOut(op))
      store(blank(entry), table, place);
    return movesOut(op) && memref::CastOp::areCastCompatible(entry, type)
               ? castTo(builder, element, type)
               : copyOf(element, type);
  }

  Value insert() {
    Value place = position(ule), one = index(1);
    Value made = allocate(arith::AddIOp::create(builder, length(), one));
    auto type = cast<MemRefType>(entryTypeOf(made));
    forEach(length(), [&](Value i) {
      Value later = arith::AddIOp::create(builder, i, one);
      Value to = arith::SelectOp::create(
          builder, arith::CmpIOp::create(builder, ult, i, place), i, later);
      Value element = load(i);
      ifSet(element, [&] { store(copyOf(element, type), made, to); });
    });
    store(copyOf(op->getOperand(0), type), made, place);
    return made;
  }

  void free(bool freesEntries) {
    if (freesEntries)
      forEach(length(), [&](Value i) {
        Value element = load(i);
        ifSet(element, [&] { writeFree(builder, op->getLoc(), element); });
      });
    writeFree(builder, op->getLoc(), table);
  }

  Operation *op;
  ImplicitLocOpBuilder builder;
  SymbolTableCollection &symbols;
  const Policy &policy;
  Value table;
  MemRefType entry;
};
} // namespace

void krnl::writeAsPlainOps(ArrayRef<Operation *> ops, bool freesEntries,
                           SymbolTableCollection &symbols,
                           const Policy &policy) {
  for (Operation *op : ops)
    PlainWriter(op, symbols, policy).write(freesEntries);
}
