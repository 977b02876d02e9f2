#include "Run/Call.h"

#include "mlir/IR/BuiltinTypes.h"

#include <cstring>

using namespace mlir;
using namespace berth;
using Kind = Element::Kind;

bool Port::accepts(const Array &array) const {
  Element given = array.element;
  auto memref = dyn_cast<MemRefType>(type);
  if (given.kind == Kind::Unsigned &&
      (memref ? memref.getElementType() : type).isSignlessInteger())
    given.kind = Kind::Signed;
  return given == element &&
         llvm::all_of_zip(shape, array.shape, [](int64_t wanted, int64_t size) {
           return ShapedType::isDynamic(wanted) || wanted == size;
         });
}

static std::optional<Port> portFor(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  std::optional<Element> element =
      Element::of(memref ? memref.getElementType() : type);
  if (!element || (memref && !memref.isStrided()))
    return std::nullopt;
  return Port{type, *element, memref ? memref.getShape() : ArrayRef<int64_t>(),
              !memref};
}

FailureOr<Signature> Signature::of(FunctionOpInterface function) {
  Signature signature;
  auto add = [&](ArrayRef<Type> types, std::vector<Port> &ports,
                 StringRef noun) -> LogicalResult {
    for (Type type : types) {
      std::optional<Port> port = portFor(type);
      if (!port)
        return emitError(function.getLoc())
               << "no .npy array can stand for " << noun << " " << ports.size()
               << ", of type " << type
               << "; run a function that calls this one instead";
      ports.push_back(*port);
    }
    return success();
  };
  if (failed(
          add(function.getArgumentTypes(), signature.arguments, "argument")) ||
      failed(add(function.getResultTypes(), signature.results, "result")))
    return failure();
  AssumedAlignments assumed(function->getParentOfType<ModuleOp>());
  for (auto [port, argument] :
       llvm::zip(signature.arguments, function.getArguments()))
    port.alignment = assumed.of(argument);
  return signature;
}

namespace {
/// A memref's descriptor, as lowering lays it out: two pointers, an offset, the
/// sizes and the strides. A scalar uses the same room for its bytes.
class Slot {
public:
  explicit Slot(const Port &port)
      : port(port), words(3 + 2 * port.shape.size()) {}

  void *address() { return words.data(); }
  /// The bytes of the descriptor or of the scalar.
  Heap::Bytes value() const {
    return {reinterpret_cast<const char *>(words.data()),
            words.size() * sizeof(int64_t)};
  }
  Heap::Bytes elements() const { return storage; }

  void appendParameters(SmallVectorImpl<void *> &slots) {
    for (size_t i = 0; i < (port.isScalar ? 1 : words.size()); ++i)
      slots.push_back(&words[i]);
  }

  /// Lays `array` out as the type says, and densely where it leaves a choice.
  /// `shift` is as for the heap.
  void store(const Array &array, unsigned shift) {
    if (port.isScalar) {
      std::memcpy(address(), array.data.data(), array.data.size());
      return;
    }
    auto [strides, offset] = cast<MemRefType>(port.type).getStridesAndOffset();
    int64_t low = words[2] = ShapedType::isDynamic(offset) ? 0 : offset;
    int64_t high = low, span = 1;
    for (auto [size, stride] : llvm::zip(array.shape, strides))
      if (!ShapedType::isDynamic(stride) && size)
        span += (size - 1) * std::abs(stride);
    for (size_t i = rank(); i--;) {
      int64_t size = words[3 + i] = array.shape[i];
      int64_t stride = words[3 + rank() + i] =
          ShapedType::isDynamic(strides[i]) ? span : strides[i];
      if (ShapedType::isDynamic(strides[i]))
        span *= size;
      (stride < 0 ? low : high) += std::max<int64_t>(size - 1, 0) * stride;
    }

    // What is assumed holds for the first element, which lies at the offset.
    int64_t alignment = std::max<int64_t>(64, port.alignment.bytes);
    int64_t excess =
        (port.alignment.remainder - words[2] * port.element.bytes) &
        (port.alignment.bytes - 1);
    int64_t before =
        shift * alignment - std::min<int64_t>(low, 0) * port.element.bytes;
    storage.resize(before + alignment + excess +
                   (std::max<int64_t>(high, 0) + 1) * port.element.bytes);
    words[0] = words[1] =
        excess + int64_t(llvm::alignAddr(storage.data() + before,
                                         llvm::Align(alignment)));
    forEachElement([&](int64_t index, char *element) {
      std::memcpy(element, &array.data[index * port.element.bytes],
                  port.element.bytes);
    });
  }

  Array load() const {
    Array array{port.element, {}, {}};
    array.shape.assign(words.begin() + 3, words.begin() + 3 + rank());
    array.data.resize(bytesOf(port.element, array.shape).value_or(0));
    if (port.isScalar)
      std::memcpy(array.data.data(), words.data(), array.data.size());
    else
      forEachElement([&](int64_t index, const char *element) {
        std::memcpy(&array.data[index * port.element.bytes], element,
                    port.element.bytes);
      });
    // LLVM leaves the other bits of an `i1` unspecified.
    if (port.element.kind == Kind::Bool)
      for (char &byte : array.data)
        byte &= 1;
    return array;
  }

private:
  size_t rank() const { return port.shape.size(); }
  char *pointerAt(size_t index) const {
    return llvm::bit_cast<char *>(words[index]);
  }

  template <typename Visit>
  void forEachElement(Visit visit) const {
    ArrayRef<int64_t> sizes = ArrayRef(words).slice(3, rank());
    ArrayRef<int64_t> strides = ArrayRef(words).slice(3 + rank());
    SmallVector<int64_t> at(rank());
    int64_t offset = words[2], count = ShapedType::getNumElements(sizes);
    for (int64_t index = 0; index < count; ++index) {
      visit(index, pointerAt(1) + offset * port.element.bytes);
      for (size_t i = rank(); i--;) {
        offset += strides[i];
        if (++at[i] < sizes[i])
          break;
        offset -= std::exchange(at[i], 0) * strides[i];
      }
    }
  }

  const Port &port;
  std::vector<int64_t> words;
  std::vector<char> storage;
};
} // namespace

Execution berth::call(const Jit &jit, const Signature &signature,
                      ArrayRef<Array> inputs, const HeapOptions &options,
                      ArrayRef<MutableGlobal> watched, Engine &engine) {
  std::vector<Slot> arguments(signature.arguments.begin(),
                              signature.arguments.end());
  std::vector<Slot> results(signature.results.begin(), signature.results.end());
  SmallVector<void *> slots;
  std::vector<Heap::Bytes> roots;
  for (auto [slot, input] : llvm::zip(arguments, inputs)) {
    slot.store(input, options.shift);
    roots.push_back(slot.elements());
    slot.appendParameters(slots);
  }
  for (Slot &slot : results) {
    slots.push_back(slot.address());
    roots.push_back(slot.value());
  }
  SmallVector<std::pair<const MutableGlobal *, Heap::Bytes>> globals;
  for (const MutableGlobal &global : watched)
    if (const char *address = jit.find(global.name))
      globals.emplace_back(&global, roots.emplace_back(address, global.bytes));

  Heap heap(options, engine, std::move(roots));
  // Each call of a program that uses `rand` gets the same numbers.
  std::srand(1); // NOLINT(bugprone-random-generator-seed)
  jit.call(slots);
  engine.finish();

  Execution execution;
  for (const Slot &slot : arguments)
    execution.arguments.push_back(slot.load());
  for (const Slot &slot : results)
    execution.results.push_back(slot.load());
  for (auto [global, bytes] : globals)
    if (std::optional<Element> element = global->element)
      execution.globals[global->name] = {
          *element, {int64_t(bytes.size()) / element->bytes}, bytes.vec()};
  execution.heap = heap.finish();
  return execution;
}
