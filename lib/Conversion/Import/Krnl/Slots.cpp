// Rewrites a group of tables as slots. Their frees go, since slots count their
// references.
//
//   %t = krnl.seqalloc %n              %t = berth.seq.slots %n
//   krnl.seqstore %x, %t, %i       ->  berth.seq.store %x, %t[%i]
//   %y = krnl.seqextract %t, %i        %y = berth.seq.at %t[%i]

#include "Analysis/Access.h"
#include "Analysis/Program.h"
#include "Conversion/Import/Krnl/Tables.h"
#include "Dialect/Containers.h"
#include "Dialect/Marks.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Utils.h"

using namespace mlir;
using namespace berth;
using namespace berth::krnl;

/// Returns the type of slots for each table. A `seqinsert` may widen the type
/// of the elements, and an `insert` may not. So all tables of one rank and
/// scalar get the widest.
static DenseMap<Value, SlotsType> slotsFor(ArrayRef<Value> tables) {
  auto kindOf = [](Value table) {
    auto entry = cast<MemRefType>(entryTypeOf(table));
    return std::pair(entry.getElementType(), entry.getRank());
  };
  DenseMap<std::pair<Type, int64_t>, SmallVector<int64_t>> shapes;
  for (Value table : tables) {
    ArrayRef<int64_t> shape = cast<MemRefType>(entryTypeOf(table)).getShape();
    for (auto [common, size] : llvm::zip(
             shapes.try_emplace(kindOf(table), shape).first->second, shape))
      if (common != size)
        common = ShapedType::kDynamic;
  }
  DenseMap<Value, SlotsType> slots;
  for (Value table : tables)
    slots[table] = SlotsType::get(
        table.getContext(),
        RankedTensorType::get(shapes[kindOf(table)], kindOf(table).first));
  return slots;
}

/// Returns the index of a plain load or store, whose last operands give it.
static Value indexOf(ImplicitLocOpBuilder &builder, Operation *op) {
  auto map = op->getAttrOfType<AffineMapAttr>("map");
  if (!isa<affine::AffineLoadOp, affine::AffineStoreOp>(op))
    return op->getOperands().back();
  return affine::expandAffineMap(
             builder, op->getLoc(), map.getValue(),
             op->getOperands().take_back(map.getValue().getNumInputs()))
      ->front();
}

/// Writes what replaces `op`, whose tables have the type of slots already, and
/// returns false if `op` stays. `types` has their former types.
static bool rewrite(Operation *op, const DenseMap<Value, Type> &types) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  StringRef name = nameOf(op);
  Value first = op->getNumOperands() ? op->getOperand(0) : Value();
  Value result = op->getNumResults() ? op->getResult(0) : Value(), with;
  if (name == "seqalloc" || isa<memref::AllocOp, memref::AllocaOp>(op)) {
    Type slots = result.getType();
    result.setType(types.at(result));
    with = SlotsOp::create(builder, slots, lengthOf(builder, op));
  } else if (name == "seqinsert") {
    with = InsertOp::create(builder, result.getType(), first, op->getOperand(1),
                            positionOf(builder, op));
  } else if (name == "seqstore") {
    StoreOp::create(builder, first, op->getOperand(1), positionOf(builder, op));
  } else if (isa<memref::StoreOp, affine::AffineStoreOp>(op)) {
    StoreOp::create(builder, first, op->getOperand(1), indexOf(builder, op));
  } else if (name == "seqextract") {
    Value position = positionOf(builder, op);
    with = AtOp::create(builder, result.getType(), first, position);
    if (movesOut(op))
      UnsetOp::create(builder, first, position);
  } else if (isa<memref::LoadOp, affine::AffineLoadOp>(op)) {
    with = AtOp::create(builder, result.getType(), first, indexOf(builder, op));
  } else if (isa<memref::DimOp>(op)) {
    // There it is a valid symbol of an `affine` op wherever the `dim` was.
    builder.setInsertionPointAfterValue(first);
    with = builder.createOrFold<LengthOp>(builder.getIndexType(), first);
  } else if (isa<memref::CastOp>(op)) {
    with = first;
  } else if (name != "seqdealloc" && !isa<memref::DeallocOp>(op)) {
    return false;
  }
  if (with)
    result.replaceAllUsesWith(with);
  return true;
}

static void retype(func::FuncOp function, TypeRange results) {
  FunctionType old = function.getFunctionType();
  function.setType(FunctionType::get(
      function.getContext(), function.front().getArgumentTypes(), results));
  if (!isExported(function))
    return;
  for (auto [i, type] : llvm::enumerate(old.getInputs()))
    if (type != function.getArgumentTypes()[i])
      marks::table.set(MarkSite::argument(function, i), type);
  for (auto [i, type] : llvm::enumerate(old.getResults()))
    if (type != results[i])
      marks::table.set(MarkSite::result(function, i), type);
}

void krnl::turnIntoSlots(ArrayRef<Value> tables) {
  DenseMap<Value, Type> types;
  SetVector<Operation *> ops, functions;
  DenseMap<Value, SlotsType> slots = slotsFor(tables);
  for (Value table : tables) {
    types[table] = table.getType();
    table.setType(slots[table]);
    ops.insert_range(table.getUsers());
    if (Operation *maker = table.getDefiningOp())
      ops.insert(maker);
    if (auto function =
            table.getParentRegion()->getParentOfType<func::FuncOp>())
      functions.insert(function);
  }
  for (Operation *op : functions) {
    auto function = cast<func::FuncOp>(op);
    SmallVector<Type> results(function.getResultTypes());
    for (Block &block : function.getBody())
      if (isa<func::ReturnOp>(block.getTerminator()))
        results = llvm::to_vector(block.getTerminator()->getOperandTypes());
    retype(function, results);
  }
  SmallVector<Operation *> rewritten;
  for (bool asksLength : {false, true})
    for (Operation *op : ops)
      if (isa<memref::DimOp>(op) == asksLength && rewrite(op, types))
        rewritten.push_back(op);
  for (Operation *op : rewritten)
    op->dropAllReferences();
  for (Operation *op : rewritten)
    op->erase();
}
