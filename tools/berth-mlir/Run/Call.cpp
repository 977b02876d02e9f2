#include "Run/Call.h"

#include "mlir/IR/BuiltinTypes.h"

#include <cstring>

using namespace mlir;
using namespace berth;

bool EntryPort::accepts(const HostArray &array) const {
  ArrayElement given = array.element;
  auto memref = dyn_cast<MemRefType>(type);
  if (given.kind == ElementKind::Unsigned &&
      (memref ? memref.getElementType() : type).isSignlessInteger())
    given.kind = ElementKind::Signed;
  return given == element &&
         llvm::all_of_zip(shape, array.shape, [](int64_t wanted, int64_t size) {
           return ShapedType::isDynamic(wanted) || wanted == size;
         });
}

static std::optional<EntryPort> portFor(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  std::optional<ArrayElement> element =
      arrayElementOf(memref ? memref.getElementType() : type);
  if (!element || (memref && !memref.isStrided()))
    return std::nullopt;
  return EntryPort{type, *element,
                   memref ? memref.getShape() : ArrayRef<int64_t>(), !memref};
}

FailureOr<EntrySignature> berth::signatureOf(FunctionOpInterface function) {
  EntrySignature signature;
  auto add = [&](ArrayRef<Type> types, std::vector<EntryPort> &ports,
                 StringRef noun) -> LogicalResult {
    for (Type type : types) {
      std::optional<EntryPort> port = portFor(type);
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
    port.alignment = assumed.alignmentOf(argument);
  return signature;
}

namespace {
/// A memref's descriptor, as lowering lays it out: two pointers, an offset, the
/// sizes and the strides. A scalar uses the same room for its bytes.
class CallSlot {
public:
  explicit CallSlot(const EntryPort &port)
      : port(port), words(firstSizeWord + 2 * port.shape.size()) {}

  void *address() { return words.data(); }
  /// The bytes of the descriptor or of the scalar.
  ArrayRef<char> value() const {
    return {reinterpret_cast<const char *>(words.data()),
            words.size() * sizeof(int64_t)};
  }
  ArrayRef<char> elements() const { return storage; }

  void appendParameters(SmallVectorImpl<void *> &slots) {
    for (size_t i = 0; i < (port.isScalar ? 1 : words.size()); ++i)
      slots.push_back(&words[i]);
  }

  /// Lays `array` out as the type says, and densely where it leaves a choice.
  /// `shift` moves it by that many times its alignment.
  void store(const HostArray &array, unsigned shift) {
    if (port.isScalar) {
      std::memcpy(address(), array.data.data(), array.data.size());
      return;
    }
    auto [low, high] = describeLayout(array.shape);

    // What is assumed holds for the first element, which lies at the offset.
    int64_t alignment = std::max<int64_t>(64, port.alignment.bytes);
    int64_t excess =
        (port.alignment.remainder - words[offsetWord] * port.element.bytes) &
        (port.alignment.bytes - 1);
    int64_t before =
        shift * alignment - std::min<int64_t>(low, 0) * port.element.bytes;
    storage.resize(before + alignment + excess +
                   (std::max<int64_t>(high, 0) + 1) * port.element.bytes);
    words[allocatedWord] = words[alignedWord] =
        excess + int64_t(llvm::alignAddr(storage.data() + before,
                                         llvm::Align(alignment)));
    forEachElement([&](int64_t index, char *element) {
      std::memcpy(element, &array.data[index * port.element.bytes],
                  port.element.bytes);
    });
  }

  HostArray load() const {
    HostArray array{port.element, {}, {}};
    array.shape = ArrayRef(words).slice(firstSizeWord, rank());
    array.data.resize(bytesOf(port.element, array.shape).value_or(0));
    if (port.isScalar)
      std::memcpy(array.data.data(), words.data(), array.data.size());
    else
      forEachElement([&](int64_t index, const char *element) {
        std::memcpy(&array.data[index * port.element.bytes], element,
                    port.element.bytes);
      });
    // LLVM leaves the other bits of an `i1` unspecified.
    if (port.element.kind == ElementKind::Bool)
      for (char &byte : array.data)
        byte &= 1;
    return array;
  }

private:
  static constexpr size_t allocatedWord = 0, alignedWord = 1, offsetWord = 2,
                          firstSizeWord = 3;

  size_t rank() const { return port.shape.size(); }

  /// Sets the offset, the sizes and the strides. Returns the lowest and the
  /// highest position of an element, counted from the aligned pointer.
  std::pair<int64_t, int64_t> describeLayout(ArrayRef<int64_t> shape) {
    auto [strides, offset] = cast<MemRefType>(port.type).getStridesAndOffset();
    words[offsetWord] = ShapedType::isDynamic(offset) ? 0 : offset;
    // Dynamic strides step over all that the static ones cover.
    int64_t nextStride = 1;
    for (auto [size, stride] : llvm::zip(shape, strides))
      if (!ShapedType::isDynamic(stride) && size)
        nextStride += (size - 1) * std::abs(stride);

    int64_t low = words[offsetWord], high = low;
    for (size_t i = rank(); i--;) {
      int64_t stride = strides[i];
      if (ShapedType::isDynamic(stride)) {
        stride = nextStride;
        nextStride *= shape[i];
      }
      words[firstSizeWord + i] = shape[i];
      words[firstSizeWord + rank() + i] = stride;
      int64_t reach = std::max<int64_t>(shape[i] - 1, 0) * stride;
      low += std::min<int64_t>(reach, 0);
      high += std::max<int64_t>(reach, 0);
    }
    return {low, high};
  }

  /// Calls `visit` with the row-major index and the address of each element.
  template <typename Visit>
  void forEachElement(Visit visit) const {
    ArrayRef<int64_t> sizes = ArrayRef(words).slice(firstSizeWord, rank());
    ArrayRef<int64_t> strides = ArrayRef(words).slice(firstSizeWord + rank());
    SmallVector<int64_t> position(rank());
    int64_t offset = words[offsetWord],
            count = ShapedType::getNumElements(sizes);
    for (int64_t index = 0; index < count; ++index) {
      visit(index, llvm::bit_cast<char *>(words[alignedWord]) +
                       offset * port.element.bytes);
      for (size_t i = rank(); i--;) {
        offset += strides[i];
        if (++position[i] < sizes[i])
          break;
        offset -= std::exchange(position[i], 0) * strides[i];
      }
    }
  }

  const EntryPort &port;
  std::vector<int64_t> words;
  std::vector<char> storage;
};
} // namespace

Execution berth::callEntry(const Jit &jit, const EntrySignature &signature,
                           ArrayRef<HostArray> inputs,
                           const HeapOptions &options,
                           ArrayRef<MutableGlobal> watched, DmaTracker &dma) {
  assert(inputs.size() == signature.arguments.size() && "an input for each");
  std::vector<CallSlot> arguments(signature.arguments.begin(),
                                  signature.arguments.end());
  std::vector<CallSlot> results(signature.results.begin(),
                                signature.results.end());
  SmallVector<void *> slots;
  std::vector<ArrayRef<char>> roots;
  for (auto [slot, input] : llvm::zip(arguments, inputs)) {
    slot.store(input, options.shift);
    roots.push_back(slot.elements());
    slot.appendParameters(slots);
  }
  for (CallSlot &slot : results) {
    slots.push_back(slot.address());
    roots.push_back(slot.value());
  }
  SmallVector<std::pair<const MutableGlobal *, ArrayRef<char>>> globals;
  for (const MutableGlobal &global : watched)
    if (const char *address = jit.find(global.name))
      globals.emplace_back(&global, roots.emplace_back(address, global.bytes));

  HeapTracker heap(options, dma, std::move(roots));
  // Each call of a program that uses `rand` gets the same numbers.
  std::srand(1); // NOLINT(bugprone-random-generator-seed)
  jit.call(slots);
  dma.finish();

  Execution execution;
  for (const CallSlot &slot : arguments)
    execution.arguments.push_back(slot.load());
  for (const CallSlot &slot : results)
    execution.results.push_back(slot.load());
  for (auto [global, bytes] : globals)
    if (std::optional<ArrayElement> element = global->element)
      execution.globals[global->name] = {
          *element, {int64_t(bytes.size()) / element->bytes}, bytes.vec()};
  execution.heap = heap.finish();
  return execution;
}
