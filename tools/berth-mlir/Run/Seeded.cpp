#include "Run/Seeded.h"

#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/DialectResourceBlobManager.h"

#include <cmath>
#include <random>

using namespace mlir;
using namespace berth;

namespace {
/// Values are drawn from `low` up to but not including `high`.
struct SeedRange {
  double low;
  double high;
};
} // namespace

/// Fills `data` with values from `range`. A long array repeats after a prime
/// number of values, which is quick and lines up with no dimension.
static void fillSeeded(MutableArrayRef<char> data, ArrayElement element,
                       SeedRange range, uint64_t seed) {
  constexpr size_t period = 65521;
  if (element.kind == ElementKind::Complex)
    element = {ElementKind::Float, element.bytes / 2};
  bool isFloat =
      element.kind == ElementKind::Float || element.kind == ElementKind::BFloat;
  const llvm::fltSemantics &semantics =
      element.kind == ElementKind::BFloat ? APFloat::BFloat()
      : element.bytes == 2                ? APFloat::IEEEhalf()
      : element.bytes == 4                ? APFloat::IEEEsingle()
                                          : APFloat::IEEEdouble();

  std::mt19937_64 random(seed);
  size_t drawn = std::min<size_t>(data.size(), period * element.bytes);
  for (size_t at = 0; at < drawn; at += element.bytes) {
    double unit = std::ldexp(double(random() >> 11), -53);
    double value = range.low + unit * (range.high - range.low);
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

static std::optional<SeedRange> integerRangeOf(ArrayElement element) {
  if (element.kind == ElementKind::Bool)
    return SeedRange{0, 2};
  if (element.kind != ElementKind::Signed &&
      element.kind != ElementKind::Unsigned)
    return std::nullopt;
  return element.bytes == 1 ? SeedRange{-128, 128} : SeedRange{0, 8};
}

std::optional<HostArray> berth::seededInput(ArrayElement element,
                                            ArrayRef<int64_t> shape,
                                            bool isScalar, uint64_t seed) {
  HostArray array{element, shape.vec(), {}};
  llvm::replace(array.shape, ShapedType::kDynamic, seededSize);
  std::optional<int64_t> bytes = bytesOf(element, array.shape);
  if (!bytes)
    return std::nullopt;
  array.data.resize(*bytes);
  std::optional<SeedRange> range = integerRangeOf(element);
  if (range && isScalar && element.kind != ElementKind::Bool)
    range = {seededSize, seededSize};
  fillSeeded(array.data, element, range.value_or(SeedRange{0, 1}), seed);
  return array;
}

/// The range of a made-up weight. A vector is a bias, a scale or a variance, so
/// it must be positive. A matrix or a filter is scaled by how many products an
/// output sums (He et al., "Delving Deep into Rectifiers", 2015), which only
/// its shape can suggest.
static SeedRange weightRangeOf(ArrayRef<int64_t> shape) {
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

/// The weight that `attribute` is, if that has no data; else null.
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
  std::optional<ArrayElement> element = arrayElementOf(type.getElementType());
  std::optional<int64_t> bytes =
      element ? bytesOf(*element, type.getShape()) : std::nullopt;
  if (!bytes)
    return {};
  constexpr size_t alignment = 64;
  AsmResourceBlob blob = HeapAsmResourceBlob::allocate(*bytes, alignment);
  fillSeeded(blob.getMutableData(), *element,
             integerRangeOf(*element).value_or(weightRangeOf(type.getShape())),
             seed);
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
