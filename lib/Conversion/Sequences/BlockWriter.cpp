#include "Conversion/Sequences/BlockWriter.h"

#include "Builders/AllocOps.h"
#include "Builders/ViewOps.h"
#include "Conversion/Sequences/Runtime/BlockType.h"

using namespace mlir;
using namespace berth;
using namespace berth::sequence;

Value sequence::viewAs(ContainerWriter &writer, Value flat, MemRefType type,
                       ValueRange sizes) {
  return writeDenseView(writer, writer.getLoc(), flat, type,
                        dynamicSizesOf(type, sizes));
}

void BlockWriter::allocatePool(ContainerWriter &writer,
                               const SequencePool &plan) {
  const Policy &policy = routines.policy();
  int64_t alignment =
      ElementBlockLayout(scalar, plan.insertionPoint, policy).alignment;
  SmallVector<int64_t> starts;
  int64_t end = plan.sizeClasses.size() * wordsPerClass * wordBytes;
  for (auto [number, sizeClass] : llvm::enumerate(plan.sizeClasses)) {
    // The tables, which come first, need only the alignment of a word.
    starts.push_back(number ? llvm::alignTo(end, alignment) : end);
    end = starts.back() + sizeClass.blocks * sizeClass.blockBytes;
  }
  Location location = writer.getLoc();
  if (!location->findInstanceOf<NameLoc>())
    location = NameLoc::get(writer.getStringAttr("sequence"), location);
  Value buffer =
      writeAlloc(writer, location, policy,
                 MemRefType::get({end}, writer.getI8Type()), {}, alignment);
  pool = memref::CastOp::create(writer, blockType(writer.getContext()), buffer);
  for (auto [number, sizeClass, start] :
       llvm::enumerate(plan.sizeClasses, starts))
    call(writer, "open_class",
         {writer.index(number * wordsPerClass), writer.index(start),
          writer.index(start + sizeClass.blocks * sizeClass.blockBytes),
          writer.index(sizeClass.blockBytes)});
}

Value BlockWriter::call(ContainerWriter &writer, StringRef routine,
                        ValueRange arguments) {
  func::FuncOp callee = routines.instantiate(routine, {scalar, bool(pool)});
  func::CallOp op = routines.call(writer, callee, pool, arguments);
  return op.getNumResults() ? op.getResult(0) : Value();
}

void BlockWriter::releaseElement(ContainerWriter &writer, Value element) {
  call(writer, (verbOf(RoutineRole::Release) + "_box").str(), element);
}

Value BlockWriter::lengthOf(ContainerWriter &writer, Value block) {
  return call(writer, RoutineRole::Get, {block, writer.index(lengthWord)});
}

SmallVector<Value> BlockWriter::sizesOf(ContainerWriter &writer, Value element,
                                        ArrayRef<int64_t> shape) {
  SmallVector<Value> sizes;
  for (auto [i, size] : llvm::enumerate(shape))
    sizes.push_back(ShapedType::isDynamic(size)
                        ? call(writer, "size", {element, writer.index(i)})
                        : writer.index(size));
  return sizes;
}

void BlockWriter::setSizes(ContainerWriter &writer, Value element,
                           ValueRange sizes) {
  for (auto [i, size] : llvm::enumerate(sizes))
    call(writer, RoutineRole::Set,
         {element, writer.index(firstSizeWord + i), size});
}

Value BlockWriter::newElement(ContainerWriter &writer, Value sizeClass,
                              ValueRange sizes) {
  Value element =
      call(writer, "box",
           {sizeClass, writer.index(sizes.size()), writer.product(sizes)});
  setSizes(writer, element, sizes);
  return element;
}

Value BlockWriter::elementPointingTo(ContainerWriter &writer, Value sizeClass,
                                     Value memref, BlockKind kind) {
  SmallVector<Value> sizes = writer.sizesOf(memref);
  Value flat =
      viewAs(writer, memref, MemRefType::get({ShapedType::kDynamic}, scalar),
             writer.product(sizes));
  Value element = call(writer, "point_to",
                       {sizeClass, writer.index(sizes.size()), flat,
                        writer.index(int64_t(kind))});
  setSizes(writer, element, sizes);
  return element;
}

Value BlockWriter::callGenerated(ContainerWriter &writer,
                                 GeneratedRoutine generated,
                                 ValueRange arguments, BodyWriter writeBody) {
  std::string name = generated.name.str();
  SmallVector<Type> inputs(generated.type.getInputs());
  if (pool) {
    name += ".pool";
    inputs.insert(inputs.begin(), pool.getType());
  }
  auto fill = [&](func::FuncOp routine) {
    ContainerWriter inside(routine.getLoc(), OpBuilder(routine.getBody()));
    BlockWriter blocks(routines, scalar);
    blocks.pool = pool ? routine.getArgument(0) : Value();
    ValueRange given = routine.getArguments().take_back(arguments.size());
    func::ReturnOp::create(inside, writeBody(blocks, inside, given));
    if (generated.consumesLastArgument)
      routines.setConsumed(routine, inputs.size() - 1);
  };
  func::FuncOp routine = routines.generate(
      name, writer.getFunctionType(inputs, generated.type.getResults()),
      generated.role, fill);
  return routines.call(writer, routine, pool, arguments).getResult(0);
}

Value BlockWriter::fromTable(ContainerWriter &writer, Value sizeClass,
                             Value table, bool adopts) {
  auto writeBody = [&](BlockWriter &blocks, ContainerWriter &inside,
                       ValueRange arguments) {
    Value givenClass = arguments[0], givenTable = arguments[1];
    Value length = inside.sizesOf(givenTable)[0];
    Value container = blocks.call(inside, "slots", length);
    inside.forLoop(length, {}, [&](Value i, ValueRange) {
      Value element = blocks.elementPointingTo(
          inside, givenClass, memref::LoadOp::create(inside, givenTable, i),
          adopts ? BlockKind::Adopted : BlockKind::Borrowed);
      blocks.call(inside, "store", {container, i, element});
      return SmallVector<Value>();
    });
    return container;
  };
  FunctionType type = writer.getFunctionType(
      {sizeClass.getType(), table.getType()}, blockType(writer.getContext()));
  return callGenerated(writer,
                       {adopts ? "adopt" : "borrow", CountedRole::Lends, type},
                       {sizeClass, table}, writeBody);
}

Value BlockWriter::toTable(ContainerWriter &writer, Value container,
                           MemRefType type, bool lends) {
  auto entryType = cast<MemRefType>(type.getElementType());
  auto writeBody = [&](BlockWriter &blocks, ContainerWriter &inside,
                       ValueRange arguments) {
    Value given = arguments[0];
    Value length = blocks.lengthOf(inside, given);
    Value table = writeAlloc(inside, inside.getLoc(), routines.policy(), type,
                             dynamicSizesOf(type, length));
    inside.requireShape(length, type.getShape(),
                        "a sequence does not have the length of its type");
    inside.forLoop(length, {}, [&](Value i, ValueRange) {
      Value element = blocks.call(inside, lends ? "at" : "drain", {given, i});
      SmallVector<Value> sizes =
          blocks.sizesOf(inside, element, entryType.getShape());
      Value flat = lends ? blocks.call(inside, RoutineRole::Data, element)
                         : blocks.call(inside, "take", element);
      memref::StoreOp::create(inside, viewAs(inside, flat, entryType, sizes),
                              table, i);
      if (lends)
        blocks.releaseElement(inside, element);
      return SmallVector<Value>();
    });
    if (!lends)
      blocks.call(inside, RoutineRole::Release, given);
    return table;
  };
  return callGenerated(
      writer,
      {lends ? "lend" : "hand_over", CountedRole::HandsOver,
       writer.getFunctionType(blockType(writer.getContext()), type),
       /*consumesLastArgument=*/!lends},
      container, writeBody);
}
