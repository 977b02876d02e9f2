#include "Conversion/Sequences/Store.h"

#include "Builders/StockOps.h"
#include "Dialect/Marks.h"

using namespace mlir;
using namespace berth;
using namespace berth::sequence;

void Store::open(Writer &writer, const Pool &plan) {
  int64_t alignment = BoxLayout(scalar, plan.before, routines.policy).alignment;
  SmallVector<int64_t> starts;
  int64_t end = plan.classes.size() * wordsOfClass * wordBytes;
  for (auto [number, one] : llvm::enumerate(plan.classes)) {
    starts.push_back(number ? llvm::alignTo(end, alignment) : end);
    end = starts.back() + one.cells * one.cellBytes;
  }
  Location location = writer.getLoc();
  if (!location->findInstanceOf<NameLoc>())
    location = NameLoc::get(writer.getStringAttr("sequence"), location);
  Value buffer =
      writeAlloc(writer, location, routines.policy,
                 MemRefType::get({end}, writer.getI8Type()), {}, alignment);
  pool = memref::CastOp::create(writer, routines.cellType(), buffer);
  for (auto [number, one, start] : llvm::enumerate(plan.classes, starts))
    call(writer, "open_class",
         {writer.index(number * wordsOfClass), writer.index(start),
          writer.index(start + one.cells * one.cellBytes),
          writer.index(one.cellBytes)});
}

Value Store::call(Writer &writer, StringRef routine, ValueRange arguments) {
  func::CallOp op = routines.call(
      writer, routines.get(routine, {scalar, bool(pool)}), pool, arguments);
  return op.getNumResults() ? op.getResult(0) : Value();
}

Value Store::lengthOf(Writer &writer, Value cell) {
  return call(writer, "get", {cell, writer.index(lengthWord)});
}

void Store::setSizes(Writer &writer, Value box, ValueRange sizes) {
  for (auto [i, size] : llvm::enumerate(sizes))
    call(writer, "set", {box, writer.index(firstSizeWord + i), size});
}

Value Store::newBox(Writer &writer, Value home, ValueRange sizes) {
  Value box = call(writer, "box",
                   {home, writer.index(sizes.size()), writer.product(sizes)});
  setSizes(writer, box, sizes);
  return box;
}

Value Store::pointTo(Writer &writer, Value home, Value memref, CellKind kind) {
  Writer::Values sizes = writer.sizesOf(memref);
  Value flat =
      shape(writer, memref, MemRefType::get({ShapedType::kDynamic}, scalar),
            writer.product(sizes));
  Value box = call(
      writer, "point_to",
      {home, writer.index(sizes.size()), flat, writer.index(int64_t(kind))});
  setSizes(writer, box, sizes);
  return box;
}

Writer::Values Store::sizesOf(Writer &writer, Value box,
                              ArrayRef<int64_t> shape) {
  Writer::Values sizes;
  for (auto [i, size] : llvm::enumerate(shape))
    sizes.push_back(ShapedType::isDynamic(size)
                        ? call(writer, "size", {box, writer.index(i)})
                        : writer.index(size));
  return sizes;
}

Value Store::shape(Writer &writer, Value flat, MemRefType type,
                   ValueRange sizes) {
  return writeDenseView(writer, writer.getLoc(), flat, type,
                        Writer::dynamicOf(type, sizes));
}

func::CallOp Store::callNew(Writer &writer, StringRef name, StringRef role,
                            ValueRange arguments, TypeRange types, Type result,
                            bool consumes, Body body) {
  SmallVector<Type> inputs(bool(pool), routines.cellType());
  llvm::append_range(inputs, types);
  func::FuncOp routine = routines.get(
      (name + (pool ? ".pool" : "")).str(),
      writer.getFunctionType(inputs, result), role, [&](func::FuncOp routine) {
        Writer inside(routine.getLoc(), OpBuilder(routine.getBody()));
        Store store(routines, scalar);
        store.pool = pool ? routine.getArgument(0) : Value();
        func::ReturnOp::create(
            inside, body(store, inside,
                         routine.getArguments().take_back(types.size())));
        if (consumes)
          routines.setConsumed(routine, inputs.size() - 1);
      });
  return routines.call(writer, routine, pool, arguments);
}

Value Store::fromTable(Writer &writer, Value home, Value table, bool adopts) {
  auto body = [&](Store &store, Writer &inside, ValueRange arguments) {
    Value length = inside.sizesOf(arguments[1])[0];
    Value row = store.call(inside, "slots", length);
    inside.loop(length, {}, [&](Value i, ValueRange) {
      Value box = store.pointTo(inside, arguments[0],
                                memref::LoadOp::create(inside, arguments[1], i),
                                adopts ? CellKind::Adopted : CellKind::Lent);
      store.call(inside, "store", {row, i, box});
      return Writer::Values();
    });
    return row;
  };
  return callNew(writer, adopts ? "adopt" : "borrow", marks::lends,
                 {home, table}, {home.getType(), table.getType()},
                 routines.cellType(), /*consumes=*/false, body)
      .getResult(0);
}

Value Store::toTable(Writer &writer, Value row, MemRefType type, bool lends) {
  auto element = cast<MemRefType>(type.getElementType());
  auto body = [&](Store &store, Writer &inside, ValueRange arguments) {
    Value length = store.lengthOf(inside, arguments[0]);
    Value table = writeAlloc(inside, inside.getLoc(), routines.policy, type,
                             Writer::dynamicOf(type, length));
    inside.requireShape(length, type.getShape(),
                        "a sequence does not have the length of its type");
    inside.loop(length, {}, [&](Value i, ValueRange) {
      Value box = store.call(inside, lends ? "at" : "drain", {arguments[0], i});
      Writer::Values sizes = store.sizesOf(inside, box, element.getShape());
      Value flat = store.call(inside, lends ? "data" : "take", box);
      memref::StoreOp::create(inside, shape(inside, flat, element, sizes),
                              table, i);
      if (lends)
        store.call(inside, "release_box", box);
      return Writer::Values();
    });
    if (!lends)
      store.call(inside, "release", arguments[0]);
    return table;
  };
  return callNew(writer, lends ? "lend" : "hand_over", marks::handsOver, row,
                 routines.cellType(), type, /*consumes=*/!lends, body)
      .getResult(0);
}
