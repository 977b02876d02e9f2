// Writes `krnl.seq*` ops on a table whose buffers are written in place, or that
// code outside the module can reach, as plain ops with every copy that
// onnx-mlir would make. An unset slot holds null pointers if C can see it, and
// otherwise a view of a global, which placement can tell from the buffers that
// it frees.
//
//   krnl.seqstore %x, %t, %i  ->  %copy = memref.alloc
//                                 memref.copy %x, %copy
//                                 memref.store %copy, %t[%i]

#include "Analysis/Program.h"
#include "Builders/AllocOps.h"
#include "Builders/CopyOps.h"
#include "Conversion/Import/Krnl/Tables.h"
#include "Dialect/Marks.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;
using namespace berth::krnl;
using enum arith::CmpIPredicate;

namespace {
class PlainTableWriter {
public:
  PlainTableWriter(Operation *op, Value table, const TableGroup &group,
                   SymbolTableCollection &symbols, const Policy &policy)
      : op(op), builder(op->getLoc(), op), group(group), symbols(symbols),
        policy(policy), table(table),
        entry(cast<MemRefType>(entryTypeOf(table))) {}

  void unsetAfterAllocation() {
    builder.setInsertionPointAfter(op);
    unsetAll(table, length());
  }

  void write(SmallVectorImpl<Operation *> &loadsInFreeLoops) {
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
      loadsInFreeLoops.push_back(free());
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

  /// Returns the position of the op, counted from the start, after asserting
  /// that it compares with the length by `toLength`.
  Value position(arith::CmpIPredicate toLength) {
    Value given = positionOf(builder, op);
    Value fromEnd = builder.createOrFold<arith::AddIOp>(given, length());
    Value place = builder.createOrFold<arith::SelectOp>(
        builder.createOrFold<arith::CmpIOp>(slt, given, index(0)), fromEnd,
        given);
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

  Value global(StringRef name, MemRefType type, Attribute contents) {
    Operation *module = SymbolTable::getNearestSymbolTable(op);
    memref::GlobalOp found;
    for (auto global : module->getRegion(0).getOps<memref::GlobalOp>())
      if (global.getName().starts_with(name) && global.getType() == type)
        found = global;
    if (!found) {
      OpBuilder apart(op->getContext());
      found = memref::GlobalOp::create(
          apart, op->getLoc(), name, apart.getStringAttr("private"), type,
          contents, /*constant=*/!isa<UnitAttr>(contents),
          apart.getI64IntegerAttr(8));
      symbols.getSymbolTable(module).insert(found);
    }
    return memref::GetGlobalOp::create(builder, type, found.getName());
  }

  Value sentinelGlobal() {
    return global("berth.unset",
                  MemRefType::get({1}, entry.getElementType(), nullptr,
                                  entry.getMemorySpace()),
                  builder.getUnitAttr());
  }

  /// Returns what an unset entry of this type holds.
  Value sentinel(MemRefType type) {
    if (group.isSeenByC) {
      // A descriptor has two pointers, an offset, and a size and a stride for
      // each dimension.
      auto bytes = RankedTensorType::get({8 * (3 + 2 * type.getRank())},
                                         builder.getI8Type());
      Value zeros = global(
          "berth.null", MemRefType::get(bytes.getShape(), builder.getI8Type()),
          DenseElementsAttr::get(bytes, int8_t(0)));
      return memref::LoadOp::create(
          builder,
          memref::ViewOp::create(builder, MemRefType::get({}, type), zeros,
                                 index(0), ValueRange()),
          ValueRange());
    }
    auto [strides, offset] = type.getStridesAndOffset();
    auto zeroIfOpen = [&](int64_t number) {
      return ShapedType::isDynamic(number) ? OpFoldResult(index(0))
                                           : builder.getIndexAttr(number);
    };
    return memref::ReinterpretCastOp::create(
        builder, type, sentinelGlobal(), zeroIfOpen(offset),
        llvm::map_to_vector(type.getShape(), zeroIfOpen),
        llvm::map_to_vector(strides, zeroIfOpen));
  }

  void unsetAll(Value made, Value count) {
    Value unset = sentinel(cast<MemRefType>(entryTypeOf(made)));
    forEach(count, [&](Value i) { store(unset, made, i); });
  }

  Value isSet(Value element) {
    auto addressOf = [&](Value memref) -> Value {
      auto address =
          memref::ExtractAlignedPointerAsIndexOp::create(builder, memref);
      marks::compare.set(address);
      return address;
    };
    Value unset = group.isSeenByC ? index(0) : addressOf(sentinelGlobal());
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
    for (auto [i, size] : llvm::enumerate(type.getShape()))
      if (ShapedType::isStatic(size) &&
          cast<MemRefType>(element.getType()).isDynamicDim(i)) {
        Value given = memref::DimOp::create(builder, element, i);
        cf::AssertOp::create(
            builder, arith::CmpIOp::create(builder, eq, given, index(size)),
            "berth: an element of a sequence does not have the shape of its "
            "type");
      }
    Value copy;
    if (type.getLayout().isIdentity()) {
      copy = writeAlloc(builder, op->getLoc(), policy, type,
                        decomposeMixedValues(sizes).second);
    } else {
      // A dynamic stride is made the span of all inner dimensions.
      Value span = index(1);
      for (int64_t i : llvm::reverse(llvm::seq(type.getRank()))) {
        bool isOpen = ShapedType::isDynamic(strides[i]);
        steps[i] =
            isOpen ? OpFoldResult(span) : builder.getIndexAttr(strides[i]);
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
    unsetAll(made, count);
    return made;
  }

  Value extract() {
    Value place = position(ult), element = load(place);
    cf::AssertOp::create(builder, isSet(element),
                         "berth: an unset slot of a sequence is read");
    auto type = cast<MemRefType>(op->getResultTypes()[0]);
    if (!movesOut(op))
      return copyOf(element, type);
    store(sentinel(entry), table, place);
    if (!group.isSeenByC && memref::CastOp::areCastCompatible(entry, type))
      return entry == type ? element
                           : memref::CastOp::create(builder, type, element);
    // Placement frees no buffer of a table that external code can reach, but it
    // does free a copy.
    Value copy = copyOf(element, type);
    writeFree(builder, op->getLoc(), element);
    return copy;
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

  /// Frees the entries and the table, and returns the load of an entry.
  Operation *free() {
    Value element;
    forEach(length(), [&](Value i) {
      element = load(i);
      ifSet(element, [&] { writeFree(builder, op->getLoc(), element); });
    });
    writeFree(builder, op->getLoc(), table);
    return element.getDefiningOp();
  }

  Operation *op;
  ImplicitLocOpBuilder builder;
  const TableGroup &group;
  SymbolTableCollection &symbols;
  const Policy &policy;
  Value table;
  MemRefType entry;
};
} // namespace

void krnl::writeAsPlainOps(ModuleOp module, ArrayRef<TableGroup> groups,
                           const Policy &policy) {
  SymbolTableCollection symbols;
  SmallVector<Operation *> loadsInFreeLoops;
  for (const TableGroup &group : groups) {
    for (Value table : group.tables)
      if (Operation *op = table.getDefiningOp();
          isa_and_nonnull<memref::AllocOp, memref::AllocaOp>(op) &&
          cast<MemRefType>(table.getType()).getRank() == 1)
        PlainTableWriter(op, table, group, symbols, policy)
            .unsetAfterAllocation();
    for (Operation *op : group.ops)
      PlainTableWriter(op, tableOf(op), group, symbols, policy)
          .write(loadsInFreeLoops);
  }

  // Where placement can follow a table it frees overwritten entries too, but
  // only if the program frees none.
  SmallVector<Operation *> needless;
  Program program(module);
  for (const FunctionModel &model : program.functions())
    for (Operation *load : loadsInFreeLoops)
      if (model.pointsTo->tableAt(load))
        needless.push_back(load->getParentOp());
  for (Operation *loop : needless)
    loop->erase();
}
