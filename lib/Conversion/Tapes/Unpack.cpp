#include "Conversion/Tapes/Unpack.h"

#include "Conversion/Sequences/Runtime/ContainerWriter.h"
#include "Conversion/Tapes/StoredTypes.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;
using sequence::ContainerWriter;
using sequence::dynamicSizesOf;

constexpr unsigned storedIndexBits = 64;

/// The width of `index` on the target. A shift by more would be poison.
static unsigned indexBitsAt(Operation *op) {
  return DataLayout::closest(op).getTypeSizeInBits(
      IndexType::get(op->getContext()));
}

/// The type that stands on the tape for an element; null if `tape` is not
/// unpacked.
static IntegerType wordTypeOf(TapeType tape) {
  auto tensor = dyn_cast<RankedTensorType>(tape.getValueType());
  // A tensor must leave something on the tape, or no pop could find it empty.
  if (!tensor || tensor.getEncoding() ||
      llvm::is_contained(tensor.getShape(), 0))
    return {};
  Type element = tensor.getElementType();
  if (element.isIndex())
    return IntegerType::get(tape.getContext(), storedIndexBits);
  if (!element.isSignlessIntOrFloat() || !element.getIntOrFloatBitWidth())
    return {};
  return IntegerType::get(tape.getContext(), element.getIntOrFloatBitWidth());
}

static Value reinterpretAs(ContainerWriter &writer, Value value, Type type) {
  if (value.getType() == type)
    return value;
  if (value.getType().isIndex() || type.isIndex())
    return arith::IndexCastUIOp::create(writer, type, value);
  return arith::BitcastOp::create(writer, type, value);
}

/// Calls `body` on each position within `sizes`, in row-major order.
static SmallVector<Value> forEachPosition(
    ContainerWriter &writer, ValueRange sizes, ValueRange inits,
    function_ref<scf::ValueVector(ContainerWriter &, ValueRange, ValueRange)>
        body) {
  SmallVector<Value> zeros(sizes.size(), writer.index(0));
  SmallVector<Value> ones(sizes.size(), writer.index(1));
  return scf::buildLoopNest(writer, writer.getLoc(), zeros, sizes, ones, inits,
                            [&](OpBuilder &builder, Location location,
                                ValueRange position, ValueRange carried) {
                              ContainerWriter inside(location, builder);
                              return body(inside, position, carried);
                            })
      .results;
}

static void unpack(PushOp push, IntegerType word) {
  ContainerWriter writer(push);
  Value tape = push->getOperand(0), tensor = push.getValue();
  auto pushWord = [&](ContainerWriter &where, Value value) {
    PushOp::create(where, tape, reinterpretAs(where, value, word));
  };
  SmallVector<Value> sizes = writer.sizesOf(tensor);
  forEachPosition(
      writer, sizes, {},
      [&](ContainerWriter &inside, ValueRange position, ValueRange) {
        pushWord(inside, tensor::ExtractOp::create(inside, tensor, position));
        return scf::ValueVector();
      });
  for (Value size : dynamicSizesOf(cast<ShapedType>(tensor.getType()), sizes))
    for (unsigned shift = 0; shift < indexBitsAt(push);
         shift += word.getWidth())
      pushWord(writer,
               arith::ShRUIOp::create(writer, size, writer.index(shift)));
  push.erase();
}

static void unpack(PopOp pop, IntegerType word) {
  ContainerWriter writer(pop);
  Value tape = pop->getOperand(0);
  auto type = cast<RankedTensorType>(pop->getResultTypes()[0]);
  auto popWord = [&](ContainerWriter &where, Type wanted) {
    return reinterpretAs(where, PopOp::create(where, word, tape), wanted);
  };
  SmallVector<Value> dynamic(type.getNumDynamicDims(), writer.index(0));
  for (Value &size : llvm::reverse(dynamic))
    for (unsigned piece = llvm::divideCeil(indexBitsAt(pop), word.getWidth());
         piece-- > 0;) {
      Value bits = popWord(writer, writer.getIndexType());
      Value shift = writer.index(int64_t(piece) * word.getWidth());
      size = writer.add(size, arith::ShLIOp::create(writer, bits, shift));
    }
  Value empty = tensor::EmptyOp::create(writer, type, dynamic);
  SmallVector<Value> sizes = writer.sizesOf(empty);
  // The elements come off the tape in reverse order.
  auto fill = [&](ContainerWriter &inside, ValueRange position,
                  ValueRange tensor) {
    SmallVector<Value> mirrored;
    for (auto [size, i] : llvm::zip(sizes, position))
      mirrored.push_back(
          inside.subtract(inside.subtract(size, inside.index(1)), i));
    return scf::ValueVector{tensor::InsertOp::create(
        inside, popWord(inside, type.getElementType()), tensor[0], mirrored)};
  };
  pop->replaceAllUsesWith(forEachPosition(writer, sizes, empty, fill));
  pop.erase();
}

void tape::unpackPassedTensors(ModuleOp module) {
  DenseMap<Type, IntegerType> words;
  for (FunctionOpInterface function : opsIn<FunctionOpInterface>(module))
    function.getFunctionType().walk([&](TapeType type) {
      if (IntegerType word = wordTypeOf(type))
        words[type] = word;
    });
  if (words.empty())
    return;
  for (PushOp push : opsIn<PushOp>(module))
    if (IntegerType word = words.lookup(push->getOperandTypes()[0]))
      unpack(push, word);
  for (PopOp pop : opsIn<PopOp>(module))
    if (IntegerType word = words.lookup(pop->getOperandTypes()[0]))
      unpack(pop, word);
  replaceTapeTypes(module, [&](TapeType type) -> Type {
    IntegerType word = words.lookup(type);
    return word ? word : type.getValueType();
  });
}
