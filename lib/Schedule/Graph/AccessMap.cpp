#include "Schedule/Graph/AccessMap.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

int64_t AccessMap::maxValue(ArrayRef<int64_t> extents) const {
  int64_t value = offset;
  for (auto [stride, extent] : llvm::zip(strides, extents))
    value += stride * (extent - 1);
  return value;
}

void AccessMap::print(raw_ostream &os) const {
  llvm::ListSeparator plus(" + ");
  if (offset || outermostFirst(*this).empty())
    os << plus << offset;
  for (auto [loop, stride] : llvm::enumerate(strides)) {
    if (!stride)
      continue;
    os << plus;
    if (stride != 1)
      os << stride << "*";
    os << "d" << loop;
  }
}

int64_t schedule::product(ArrayRef<int64_t> extents) {
  int64_t count = 1;
  for (int64_t extent : extents)
    count *= extent;
  return count;
}

AccessMap schedule::rowMajor(ArrayRef<int64_t> shape) {
  AccessMap access{0, Shape(shape.size())};
  int64_t stride = 1;
  for (size_t i = shape.size(); i--; stride *= shape[i])
    access.strides[i] = shape[i] > 1 ? stride : 0;
  return access;
}

SmallVector<unsigned> schedule::outermostFirst(const AccessMap &access) {
  SmallVector<unsigned> loops;
  for (auto [loop, stride] : llvm::enumerate(access.strides))
    if (stride)
      loops.push_back(loop);
  llvm::sort(loops, [&](unsigned a, unsigned b) {
    return std::pair(access.strides[b], a) < std::pair(access.strides[a], b);
  });
  return loops;
}

std::optional<int64_t> schedule::countDistinct(const AccessMap &access,
                                               ArrayRef<int64_t> extents) {
  int64_t count = 1, reach = 0;
  SmallVector<unsigned> loops = outermostFirst(access);
  for (unsigned loop : llvm::reverse(loops)) {
    if (access.strides[loop] <= reach)
      return std::nullopt;
    reach += access.strides[loop] * (extents[loop] - 1);
    count *= extents[loop];
  }
  return count;
}

// The strides of `key` are the places of a number system. If the digits of the
// offset and of each stride add up without a carry, they are the answer.
std::optional<Coordinates> schedule::locate(const AccessMap &use,
                                            ArrayRef<int64_t> useExtents,
                                            const AccessMap &key,
                                            ArrayRef<int64_t> keyExtents) {
  AccessMap rest{use.offset - key.offset, use.strides};
  if (rest.offset < 0)
    return std::nullopt;
  AccessMap zero{0, Shape(useExtents.size())};
  Coordinates coordinates(keyExtents.size(), zero);
  for (unsigned loop : outermostFirst(key)) {
    auto takeDigit = [&](int64_t &number) {
      return std::exchange(number, number % key.strides[loop]) /
             key.strides[loop];
    };
    AccessMap &index = coordinates[loop];
    index.offset = takeDigit(rest.offset);
    for (auto [digit, number] : llvm::zip(index.strides, rest.strides))
      digit = takeDigit(number);
    if (index.maxValue(useExtents) >= keyExtents[loop])
      return std::nullopt;
  }
  return rest == zero ? std::optional(coordinates) : std::nullopt;
}

AccessMap schedule::compose(const AccessMap &access,
                            const Coordinates &coordinates, size_t loops) {
  AccessMap result{access.offset, Shape(loops)};
  for (auto [stride, index] : llvm::zip(access.strides, coordinates)) {
    result.offset += stride * index.offset;
    for (auto [sum, part] : llvm::zip(result.strides, index.strides))
      sum += stride * part;
  }
  return result;
}

void schedule::joinLoops(Shape &extents, ArrayRef<AccessMap *> accesses) {
  auto join = [&](size_t outer, size_t inner) {
    if (outer == inner || extents[outer] == 1 || extents[inner] == 1 ||
        !llvm::all_of(accesses, [&](const AccessMap *access) {
          return access->strides[outer] ==
                 access->strides[inner] * extents[inner];
        }))
      return false;
    extents[inner] *= std::exchange(extents[outer], 1);
    for (AccessMap *access : accesses)
      access->strides[outer] = 0;
    return true;
  };
  for (bool changed = true; std::exchange(changed, false);)
    for (size_t inner = extents.size(); inner--;)
      for (size_t outer = extents.size(); outer--;)
        changed |= join(outer, inner);
}

bool schedule::addIndex(AffineExpr index, int64_t factor, AccessMap &access) {
  auto add = [](int64_t &sum, int64_t a, int64_t b) {
    return b >= 0 && !llvm::MulOverflow(a, b, a) &&
           !llvm::AddOverflow(sum, a, sum);
  };
  if (auto loop = dyn_cast<AffineDimExpr>(index))
    return add(access.strides[loop.getPosition()], factor, 1);
  if (auto constant = dyn_cast<AffineConstantExpr>(index))
    return add(access.offset, factor, constant.getValue());
  auto pair = dyn_cast<AffineBinaryOpExpr>(index);
  if (index.getKind() == AffineExprKind::Add)
    return addIndex(pair.getLHS(), factor, access) &&
           addIndex(pair.getRHS(), factor, access);
  auto scale = index.getKind() == AffineExprKind::Mul
                   ? dyn_cast<AffineConstantExpr>(pair.getRHS())
                   : nullptr;
  int64_t scaled = 0;
  return scale && add(scaled, factor, scale.getValue()) &&
         addIndex(pair.getLHS(), scaled, access);
}
