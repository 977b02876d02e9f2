#include "Transforms/AffineStaging/IterationDomain.h"

#include "llvm/ADT/StringExtras.h"

#include <numeric>

using namespace mlir;
using namespace berth;
using namespace berth::staging;

/// The most bounds that are kept for one end of a range.
constexpr size_t maxBoundsPerEnd = 6;
/// The most substitutions that one call of `upperBoundOf` makes.
constexpr int maxSubstitutions = 64;

StridedBox staging::elementOf(const ArrayAccess &access) {
  return llvm::map_to_vector<4>(access.subscripts, StridedRange::point);
}

std::string staging::textOf(const StridedBox &box, const NestModel &model) {
  auto textOfDimension = [&](const StridedRange &dimension) {
    std::string text = model.textOf(dimension.range);
    if (dimension.stride > 1)
      text += " by " + std::to_string(dimension.stride);
    return text;
  };
  return "[" + llvm::join(llvm::map_range(box, textOfDimension), ", ") + "]";
}

void IterationDomain::restrictToTile(VariableId loop, int64_t size,
                                     const LinearRange &hull) {
  assert(size > 0 && varies(loop) && "only a loop of the domain is tiled");
  LoopTile tile{size, hull};
  // With a constant trip count, the start of the last tile is known.
  if (std::optional<int64_t> count = hull.exactCount();
      count && hull == nest.variables[loop].range)
    tile.firstIteration.upper = {
        hull.lower[0] + llvm::divideFloorSigned(*count - 1, size) * size};
  tiles[loop] = std::move(tile);
}

const LinearRange &IterationDomain::rangeOf(VariableId variable) const {
  if (nest.isTileVariable(variable))
    return tiles.at(nest.tiledLoopOf(variable)).firstIteration;
  return nest.variables[variable].range;
}

std::optional<int64_t> IterationDomain::upperBoundOf(const NestExpr &expr,
                                                     int &fuel) const {
  if (expr.hasOverflowed() || expr.terms().empty())
    return expr.asConstant();
  // The highest variable goes first, since its range uses only lower ones.
  auto [variable, coefficient] = expr.terms().back();
  RangeEnd end = coefficient > 0 ? RangeEnd::Upper : RangeEnd::Lower;
  std::optional<int64_t> best;
  for (const NestExpr &bound : rangeOf(variable).boundsAt(end)) {
    if (--fuel < 0)
      break;
    if (std::optional<int64_t> found =
            upperBoundOf(expr.substitute(variable, bound), fuel))
      best = std::min(best.value_or(*found), *found);
  }
  return best;
}

std::optional<int64_t>
IterationDomain::upperBoundOf(const NestExpr &expr) const {
  int fuel = maxSubstitutions;
  return upperBoundOf(expr, fuel);
}

bool IterationDomain::isAtMost(const NestExpr &a, const NestExpr &b) const {
  std::optional<int64_t> difference = upperBoundOf(a - b);
  return difference && *difference <= 0;
}

/// Whether `a`, as a bound at `end`, surely admits all that `b` does.
bool IterationDomain::isNoTighter(RangeEnd end, const NestExpr &a,
                                  const NestExpr &b) const {
  return end == RangeEnd::Lower ? isAtMost(a, b) : isAtMost(b, a);
}

std::optional<int64_t>
IterationDomain::maxCountOf(const LinearRange &range) const {
  std::optional<int64_t> best;
  for (const NestExpr &lower : range.lower)
    for (const NestExpr &upper : range.upper)
      if (std::optional<int64_t> count = upperBoundOf(upper - lower + 1))
        best = std::min(best.value_or(*count), *count);
  return best;
}

std::optional<double>
IterationDomain::typicalValueOf(const NestExpr &expr) const {
  double sum = expr.constant();
  for (auto [variable, coefficient] : expr.terms()) {
    bool isTile = nest.isTileVariable(variable);
    VariableId own = isTile ? nest.tiledLoopOf(variable) : variable;
    std::optional<double> value = nest.variables[own].typicalValue;
    if (!value)
      return std::nullopt;
    // The typical iteration lies in the middle of its tile.
    if (isTile)
      *value -= double(tiles.at(own).size - 1) / 2;
    sum += double(coefficient) * *value;
  }
  return sum;
}

std::optional<double>
IterationDomain::typicalCountOf(const LinearRange &range) const {
  std::optional<double> best;
  for (const NestExpr &lower : range.lower)
    for (const NestExpr &upper : range.upper)
      if (std::optional<double> count = typicalValueOf(upper - lower + 1))
        best = std::max(1.0, std::min(best.value_or(*count), *count));
  return best;
}

void IterationDomain::simplify(LinearRange &range) const {
  for (RangeEnd end : bothEnds) {
    NestExprs &bounds = range.boundsAt(end);
    for (size_t i = bounds.size(); i-- && bounds.size() > 1;) {
      const NestExpr &bound = bounds[i];
      auto implies = [&](const NestExpr &other) {
        return &other != &bound && isNoTighter(end, bound, other);
      };
      if (llvm::any_of(bounds, implies))
        bounds.erase(&bound);
    }
  }
}

/// Whether `expr` depends only on loops, and on symbols that the domain does
/// not change.
bool IterationDomain::isLinear(const NestExpr &expr) const {
  return !expr.hasOverflowed() && !nest.usesSymbolFrom(expr, beginPoint);
}

bool IterationDomain::isNeverEmpty(const LinearRange &range) const {
  for (const NestExpr &lower : range.lower)
    for (const NestExpr &upper : range.upper)
      if (!isAtMost(lower, upper))
        return false;
  return true;
}

/// Returns a range that has the values of `loop` in the domain. Clears
/// `isExact` if it may have others too.
LinearRange IterationDomain::iterationsOf(VariableId loop,
                                          bool &isExact) const {
  const NestVariable &variable = nest.variables[loop];
  LinearRange range = variable.range;
  for (RangeEnd end : bothEnds)
    llvm::erase_if(range.boundsAt(end),
                   [&](const NestExpr &bound) { return !isLinear(bound); });
  isExact &= variable.hasUnitStep && range == variable.range;
  if (auto tile = tiles.find(loop); tile != tiles.end()) {
    NestExpr first = NestExpr::variable(nest.tileVariableOf(loop));
    range.lower.insert(range.lower.begin(), first);
    range.upper.insert(range.upper.begin(), first + (tile->second.size - 1));
    simplify(range);
  }
  return range;
}

/// Whether the boxes of all iterations of `loop` fill their hull.
bool IterationDomain::staysExact(const StridedBox &box, VariableId loop,
                                 const LinearRange &iterations) const {
  auto moving =
      llvm::make_filter_range(box, [&](const StridedRange &dimension) {
        return dimension.range.dependsOn(loop);
      });
  if (moving.empty())
    return isNeverEmpty(iterations);
  // A box that moves in two dimensions, as on a diagonal, leaves corners out.
  if (!llvm::hasSingleElement(moving))
    return false;
  const StridedRange &dimension = *moving.begin();
  if (!dimension.stride)
    return true;
  // The bounds that depend on the loop make a window, which must slide by no
  // more than its length. The other bounds cut the hull as they cut the window.
  auto slides = [&](const NestExpr &bound) {
    return bound.coefficientOf(loop);
  };
  LinearRange window{llvm::filter_to_vector<2>(dimension.range.lower, slides),
                     llvm::filter_to_vector<2>(dimension.range.upper, slides)};
  std::optional<int64_t> count = window.exactCount();
  if (!count)
    return false;
  int64_t length = *count - 1 + dimension.stride;
  int64_t slide = std::abs(window.lower[0].coefficientOf(loop));
  if (slide % dimension.stride)
    return false;
  // Windows that overlap have a hull that is not empty even with no iteration.
  return slide == length || (slide < length && isNeverEmpty(iterations));
}

/// Replaces each bound of `range` that depends on `loop` with its extremes over
/// `iterations`.
static void substituteExtremes(LinearRange &range, VariableId loop,
                               const LinearRange &iterations) {
  for (RangeEnd end : bothEnds) {
    NestExprs &bounds = range.boundsAt(end);
    for (const NestExpr &bound : std::exchange(bounds, {})) {
      int64_t coefficient = bound.coefficientOf(loop);
      if (!coefficient) {
        bounds.push_back(bound);
        continue;
      }
      bool isAtFirst = (coefficient > 0) == (end == RangeEnd::Lower);
      for (const NestExpr &value :
           isAtFirst ? iterations.lower : iterations.upper)
        bounds.push_back(bound.substitute(loop, value));
    }
  }
}

/// Widens one dimension of a box by all `iterations` of `loop`. Returns false
/// if it had to give up a bound.
bool IterationDomain::projectOut(StridedRange &dimension, VariableId loop,
                                 const LinearRange &iterations) const {
  if (iterations.isPoint()) {
    dimension.phase = dimension.phase.substitute(loop, iterations.lower[0]);
  } else {
    dimension.stride =
        std::gcd(dimension.stride, dimension.phase.coefficientOf(loop));
    dimension.phase = dimension.phase.substitute(loop, 0);
  }
  if (dimension.phase.hasOverflowed()) {
    dimension = StridedRange::everything();
    return false;
  }
  if (!dimension.range.dependsOn(loop))
    return true;

  substituteExtremes(dimension.range, loop, iterations);
  simplify(dimension.range);
  bool keptAll = true;
  for (RangeEnd end : bothEnds) {
    NestExprs &bounds = dimension.range.boundsAt(end);
    size_t before = bounds.size();
    llvm::erase_if(bounds,
                   [](const NestExpr &bound) { return bound.hasOverflowed(); });
    bounds.truncate(std::min(bounds.size(), maxBoundsPerEnd));
    keptAll &= bounds.size() == before;
  }
  return keptAll;
}

/// Widens `box` by all iterations of those `loops` that are in the domain.
/// Returns whether a box that `isExact` is still exact.
bool IterationDomain::projectOut(StridedBox &box, ArrayRef<VariableId> loops,
                                 bool isExact) const {
  for (StridedRange &dimension : box) {
    if (!isLinear(dimension.phase)) {
      dimension = StridedRange::everything();
      isExact = false;
    }
  }
  for (VariableId loop : llvm::reverse(loops)) {
    if (!varies(loop))
      break;
    LinearRange iterations = iterationsOf(loop, isExact);
    if (isExact && !iterations.isPoint())
      isExact = staysExact(box, loop, iterations);
    for (StridedRange &dimension : box)
      isExact &= projectOut(dimension, loop, iterations);
  }
  return isExact;
}

LinearRange IterationDomain::hullOf(ArrayRef<VariableId> loops) const {
  StridedBox box{StridedRange::point(NestExpr::variable(loops.back()))};
  projectOut(box, loops, /*isExact=*/false);
  return box.front().range;
}

StridedBox IterationDomain::boxOf(const ArrayAccess &access) const {
  StridedBox box = elementOf(access);
  projectOut(box, access.loops, /*isExact=*/false);
  return box;
}

std::optional<StridedBox>
IterationDomain::exactBoxOf(const ArrayAccess &access,
                            StridedBox perIteration) const {
  bool isConditional = access.conditionPoint >= beginPoint;
  if (isConditional ||
      !projectOut(perIteration, access.loops, /*isExact=*/true))
    return std::nullopt;
  return perIteration;
}

StridedBox IterationDomain::unite(const StridedBox &a,
                                  const StridedBox &b) const {
  StridedBox united;
  for (auto [left, right] : llvm::zip_equal(a, b)) {
    StridedRange &dimension = united.emplace_back();
    dimension.phase = left.phase;
    dimension.stride = std::gcd(std::gcd(left.stride, right.stride),
                                (left.phase - right.phase).knownDivisor());
    // Of each pair of bounds that can be compared, the looser holds for both.
    for (RangeEnd end : bothEnds) {
      for (const NestExpr &x : left.range.boundsAt(end)) {
        for (const NestExpr &y : right.range.boundsAt(end)) {
          if (isNoTighter(end, x, y))
            dimension.range.boundsAt(end).push_back(x);
          else if (isNoTighter(end, y, x))
            dimension.range.boundsAt(end).push_back(y);
        }
      }
    }
    simplify(dimension.range);
  }
  return united;
}

bool IterationDomain::contains(const StridedBox &outer,
                               const StridedBox &inner) const {
  for (auto [big, small] : llvm::zip_equal(outer, inner)) {
    if (big.stride > 1 &&
        (small.stride % big.stride ||
         (big.phase - small.phase).knownDivisor() % big.stride))
      return false;
    for (RangeEnd end : bothEnds) {
      for (const NestExpr &bound : big.range.boundsAt(end)) {
        auto implies = [&](const NestExpr &other) {
          return isNoTighter(end, bound, other);
        };
        if (llvm::none_of(small.range.boundsAt(end), implies))
          return false;
      }
    }
  }
  return true;
}
