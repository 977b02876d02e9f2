#include "Run/Array.h"

#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <charconv>
#include <cstring>

using namespace berth;

std::optional<ArrayElement> berth::arrayElementOf(mlir::Type type) {
  if (auto complex = mlir::dyn_cast<mlir::ComplexType>(type)) {
    mlir::Type part = complex.getElementType();
    if (part.isF32() || part.isF64())
      return ArrayElement{ElementKind::Complex,
                          part.getIntOrFloatBitWidth() / 4};
    return std::nullopt;
  }
  if (type.isIndex())
    return ArrayElement{ElementKind::Signed, 8};
  if (type.isBF16())
    return ArrayElement{ElementKind::BFloat, 2};
  if (type.isF16() || type.isF32() || type.isF64())
    return ArrayElement{ElementKind::Float, type.getIntOrFloatBitWidth() / 8};
  if (type.isInteger(1))
    return ArrayElement{ElementKind::Bool, 1};
  for (int64_t bytes : {1, 2, 4, 8})
    if (type.isInteger(8 * bytes))
      return ArrayElement{type.isUnsignedInteger() ? ElementKind::Unsigned
                                                   : ElementKind::Signed,
                          bytes};
  return std::nullopt;
}

std::string ArrayElement::name() const {
  const char *const stems[] = {"bool",  "int",    "uint",
                               "float", "bfloat", "complex"};
  return stems[int(kind)] +
         (kind == ElementKind::Bool ? "" : std::to_string(8 * bytes));
}

std::optional<int64_t> berth::bytesOf(ArrayElement element,
                                      llvm::ArrayRef<int64_t> shape) {
  uint64_t bytes = element.bytes;
  for (int64_t size : shape)
    bytes = llvm::SaturatingMultiply<uint64_t>(bytes, size);
  return bytes < uint64_t(1) << 48 ? std::optional<int64_t>(bytes)
                                   : std::nullopt;
}

std::string HostArray::typeText() const {
  return llvm::formatv("{0}[{1:$[, ]}]", element.name(),
                       llvm::make_range(shape.begin(), shape.end()));
}

static llvm::APInt bitsAt(const char *bytes, int64_t count) {
  llvm::APInt bits(8 * count, 0);
  llvm::LoadIntFromMemory(bits, reinterpret_cast<const uint8_t *>(bytes),
                          count);
  return bits;
}

static double floatAt(const char *bytes, ElementKind kind, int64_t count) {
  using llvm::APFloat;
  const llvm::fltSemantics &semantics = kind == ElementKind::BFloat
                                            ? APFloat::BFloat()
                                        : count == 2 ? APFloat::IEEEhalf()
                                        : count == 4 ? APFloat::IEEEsingle()
                                                     : APFloat::IEEEdouble();
  return APFloat(semantics, bitsAt(bytes, count)).convertToDouble();
}

static std::string floatText(const char *bytes, ElementKind kind,
                             int64_t count) {
  double value = floatAt(bytes, kind, count);
  char text[32];
  return {text, count == 8
                    ? std::to_chars(text, std::end(text), value).ptr
                    : std::to_chars(text, std::end(text), float(value)).ptr};
}

std::string HostArray::textAt(int64_t index) const {
  const char *bytes = data.data() + index * element.bytes;
  int64_t half = element.bytes / 2;
  switch (element.kind) {
  case ElementKind::Bool:
    return *bytes & 1 ? "true" : "false";
  case ElementKind::Signed:
  case ElementKind::Unsigned:
    return llvm::toString(bitsAt(bytes, element.bytes), 10,
                          element.kind == ElementKind::Signed);
  case ElementKind::Float:
  case ElementKind::BFloat:
    return floatText(bytes, element.kind, element.bytes);
  case ElementKind::Complex:
    return "(" + floatText(bytes, ElementKind::Float, half) + ", " +
           floatText(bytes + half, ElementKind::Float, half) + ")";
  }
  llvm_unreachable("every kind has a text");
}

bool HostArray::isNaNAt(int64_t index) const {
  const char *bytes = data.data() + index * element.bytes;
  int64_t half = element.bytes / 2;
  if (element.kind == ElementKind::Complex)
    return std::isnan(floatAt(bytes, ElementKind::Float, half)) &&
           std::isnan(floatAt(bytes + half, ElementKind::Float, half));
  return (element.kind == ElementKind::Float ||
          element.kind == ElementKind::BFloat) &&
         std::isnan(floatAt(bytes, element.kind, element.bytes));
}

bool berth::isSameAt(const HostArray &a, const HostArray &b, int64_t index) {
  auto [kind, bytes] = a.element;
  int64_t part = kind == ElementKind::Complex ? bytes / 2 : bytes;
  bool isReal = llvm::is_contained(
      {ElementKind::Float, ElementKind::BFloat, ElementKind::Complex}, kind);
  for (int64_t at = index * bytes; at < (index + 1) * bytes; at += part) {
    const char *one = &a.data[at], *other = &b.data[at];
    // LLVM leaves the other bits of an `i1` unspecified.
    bool isSame = kind == ElementKind::Bool ? !((*one ^ *other) & 1)
                                            : !std::memcmp(one, other, part);
    if (!isSame && !(isReal && std::isnan(floatAt(one, kind, part)) &&
                     std::isnan(floatAt(other, kind, part))))
      return false;
  }
  return true;
}
