// A tape that leaves its function holds the bits of a tensor's elements, and
// then those of its dynamic sizes. So it has no buffer that anyone must free.

#include "Conversion/Tapes/Steps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

constexpr unsigned indexBits = 64;

/// A shift by more than the target's index has would be poison.
static unsigned sizeBitsAt(Operation *op) {
  return DataLayout::closest(op).getTypeSizeInBits(
      IndexType::get(op->getContext()));
}

/// What stands on the tape for an element. Null if `tape` is not unpacked.
static IntegerType wordOf(TapeType tape) {
  auto tensor = dyn_cast<RankedTensorType>(tape.getValueType());
  // A tensor must leave something on the tape, or no pop could find it empty.
  if (!tensor || tensor.getEncoding() ||
      llvm::is_contained(tensor.getShape(), 0))
    return {};
  Type element = tensor.getElementType();
  if (element.isIndex())
    return IntegerType::get(tape.getContext(), indexBits);
  if (!element.isSignlessIntOrFloat() || !element.getIntOrFloatBitWidth())
    return {};
  return IntegerType::get(tape.getContext(), element.getIntOrFloatBitWidth());
}

static Value convert(Writer &writer, Value value, Type type) {
  if (value.getType() == type)
    return value;
  if (value.getType().isIndex() || type.isIndex())
    return arith::IndexCastUIOp::create(writer, type, value);
  return arith::BitcastOp::create(writer, type, value);
}

/// Calls `body` on each position within `sizes`, in row-major order.
static Writer::Values forEachPosition(
    Writer &writer, ValueRange sizes, ValueRange first,
    function_ref<scf::ValueVector(Writer &, ValueRange, ValueRange)> body) {
  Writer::Values zeros(sizes.size(), writer.index(0));
  Writer::Values ones(sizes.size(), writer.index(1));
  return scf::buildLoopNest(writer, writer.getLoc(), zeros, sizes, ones, first,
                            [&](OpBuilder &builder, Location location,
                                ValueRange position, ValueRange carried) {
                              Writer inside(location, builder);
                              return body(inside, position, carried);
                            })
      .results;
}

static void unpack(PushOp push, IntegerType word) {
  Writer writer(push);
  Value tape = push->getOperand(0), tensor = push.getValue();
  auto put = [&](Writer &at, Value value) {
    PushOp::create(at, tape, convert(at, value, word));
  };
  Writer::Values sizes = writer.sizesOf(tensor);
  forEachPosition(
      writer, sizes, {}, [&](Writer &inside, ValueRange position, ValueRange) {
        put(inside, tensor::ExtractOp::create(inside, tensor, position));
        return scf::ValueVector();
      });
  for (Value size :
       Writer::dynamicOf(cast<ShapedType>(tensor.getType()), sizes))
    for (unsigned shift = 0; shift < sizeBitsAt(push); shift += word.getWidth())
      put(writer, arith::ShRUIOp::create(writer, size, writer.index(shift)));
  push.erase();
}

static void unpack(PopOp pop, IntegerType word) {
  Writer writer(pop);
  Value tape = pop->getOperand(0);
  auto type = cast<RankedTensorType>(pop->getResultTypes()[0]);
  auto take = [&](Writer &at, Type wanted) {
    return convert(at, PopOp::create(at, word, tape), wanted);
  };
  Writer::Values dynamic(type.getNumDynamicDims(), writer.index(0));
  for (Value &size : llvm::reverse(dynamic))
    for (unsigned piece = llvm::divideCeil(sizeBitsAt(pop), word.getWidth());
         piece-- > 0;) {
      Value bits = take(writer, writer.getIndexType());
      Value shift = writer.index(int64_t(piece) * word.getWidth());
      size = writer.add(size, arith::ShLIOp::create(writer, bits, shift));
    }
  Value empty = tensor::EmptyOp::create(writer, type, dynamic);
  Writer::Values sizes = writer.sizesOf(empty);
  auto fill = [&](Writer &inside, ValueRange position, ValueRange tensor) {
    Writer::Values mirrored;
    for (auto [size, i] : llvm::zip(sizes, position))
      mirrored.push_back(
          inside.subtract(inside.subtract(size, inside.index(1)), i));
    return scf::ValueVector{tensor::InsertOp::create(
        inside, take(inside, type.getElementType()), tensor[0], mirrored)};
  };
  pop->replaceAllUsesWith(forEachPosition(writer, sizes, empty, fill));
  pop.erase();
}

void tape::unpackPassedTensors(ModuleOp module) {
  DenseMap<Type, IntegerType> words;
  for (FunctionOpInterface function : opsIn<FunctionOpInterface>(module))
    function.getFunctionType().walk([&](TapeType type) {
      if (IntegerType word = wordOf(type))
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
