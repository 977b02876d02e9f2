#include "Run/Seeded.h"

#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/DialectResourceBlobManager.h"

#include <cmath>
#include <random>

using namespace mlir;
using namespace berth;
using Kind = Element::Kind;

namespace {
/// Values are drawn from `low` up to but not including `high`.
struct Spread {
  double low;
  double high;
};
} // namespace

/// A long array repeats after a prime number of values, which is quick and
/// lines up with no dimension.
static void fill(MutableArrayRef<char> data, Element element, Spread spread,
                 uint64_t seed) {
  constexpr size_t period = 65521;
  if (element.kind == Kind::Complex)
    element = {Kind::Float, element.bytes / 2};
  bool isFloat = element.kind == Kind::Float || element.kind == Kind::BFloat;
  const llvm::fltSemantics &semantics =
      element.kind == Kind::BFloat ? APFloat::BFloat()
      : element.bytes == 2         ? APFloat::IEEEhalf()
      : element.bytes == 4         ? APFloat::IEEEsingle()
                                   : APFloat::IEEEdouble();

  std::mt19937_64 random(seed);
  size_t drawn = std::min<size_t>(data.size(), period * element.bytes);
  for (size_t at = 0; at < drawn; at += element.bytes) {
    double unit = std::ldexp(double(random() >> 11), -53);
    double value = spread.low + unit * (spread.high - spread.low);
    APInt bits = APInt(64, int64_t(std::floor(value))).trunc(8 * element.bytes);
    if (isFloat) {
      APFloat number(value);
      bool inexact = false;
      number.convert(semantics, APFloat::rmTowardZero, &inexact);
      bits = number.bitcastToAPInt();
    }
    llvm::StoreIntToMemory(bits, reinterpret_cast<uint8_t *>(&data[at]),
                           element.bytes);
  }
  for (size_t at = drawn; at < data.size(); at += drawn)
    std::copy_n(data.begin(), std::min(drawn, data.size() - at), &data[at]);
}

static std::optional<Spread> integerSpread(Element element) {
  if (element.kind == Kind::Bool)
    return Spread{0, 2};
  if (element.kind != Kind::Signed && element.kind != Kind::Unsigned)
    return std::nullopt;
  return element.bytes == 1 ? Spread{-128, 128} : Spread{0, 8};
}

std::optional<Array> berth::seededInput(Element element,
                                        ArrayRef<int64_t> shape, bool isScalar,
                                        uint64_t seed) {
  Array array{element, shape.vec(), {}};
  llvm::replace(array.shape, ShapedType::kDynamic, seededSize);
  std::optional<int64_t> bytes = bytesOf(element, array.shape);
  if (!bytes)
    return std::nullopt;
  array.data.resize(*bytes);
  std::optional<Spread> spread = integerSpread(element);
  if (spread && isScalar && element.kind != Kind::Bool)
    spread = {seededSize, seededSize};
  fill(array.data, element, spread.value_or(Spread{0, 1}), seed);
  return array;
}

/// A vector is a bias, a scale or a variance, so it must be positive. A matrix
/// or a filter is scaled by how many products an output sums (He et al.,
/// "Delving Deep into Rectifiers", 2015), which only its shape can suggest.
static Spread weightSpread(ArrayRef<int64_t> shape) {
  if (llvm::count_if(shape, [](int64_t size) { return size > 1; }) < 2)
    return {0.5, 1};
  auto count = double(ShapedType::getNumElements(shape));
  double bound = std::sqrt(3 / std::sqrt(count));
  if (shape.size() > 2) {
    // A filter's outputs come first, unless its window does.
    constexpr int64_t largestWindow = 7;
    int64_t outputs = shape.front() > largestWindow ? shape.front()
                      : shape.back() > 1            ? shape.back()
                                                    : shape[shape.size() - 2];
    bound = std::sqrt(6 * double(outputs) / count);
  }
  return {-bound, bound};
}

static DenseResourceElementsAttr asElided(NamedAttribute attribute) {
  auto weight = dyn_cast<DenseResourceElementsAttr>(attribute.getValue());
  return weight && !weight.getRawHandle().getBlob() ? weight : nullptr;
}

Operation *berth::findElidedWeight(ModuleOp module) {
  Operation *found = nullptr;
  module.walk([&](Operation *op) {
    if (llvm::none_of(op->getAttrs(), asElided))
      return WalkResult::advance();
    found = op;
    return WalkResult::interrupt();
  });
  return found;
}

static Attribute makeWeight(ShapedType type, uint64_t seed) {
  std::optional<Element> element = Element::of(type.getElementType());
  std::optional<int64_t> bytes =
      element ? bytesOf(*element, type.getShape()) : std::nullopt;
  if (!bytes)
    return {};
  constexpr size_t alignment = 64;
  AsmResourceBlob blob = HeapAsmResourceBlob::allocate(*bytes, alignment);
  fill(blob.getMutableData(), *element,
       integerSpread(*element).value_or(weightSpread(type.getShape())), seed);
  return DenseResourceElementsAttr::get(type, "fake" + std::to_string(seed),
                                        std::move(blob));
}

LogicalResult berth::fakeWeights(ModuleOp module) {
  DenseMap<Attribute, Attribute> made;
  uint64_t seed = 0;
  WalkResult result = module.walk([&](Operation *op) -> WalkResult {
    for (NamedAttribute attribute : op->getAttrDictionary()) {
      DenseResourceElementsAttr elided = asElided(attribute);
      if (!elided)
        continue;
      Attribute &weight = made[elided];
      // This name is what MLIR prints for every weight that it leaves out.
      if (!weight || elided.getRawHandle().getKey() == "__elided__")
        weight = makeWeight(elided.getType(), ++seed);
      if (!weight)
        return emitError(op->getLoc())
               << "cannot make up a weight of " << elided.getType()
               << "; give it its data";
      op->setAttr(attribute.getName(), weight);
    }
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}
