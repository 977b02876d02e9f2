#include "Transforms/AffineStaging/Scope.h"

#include <numeric>

using namespace mlir;
using namespace berth::staging;

constexpr size_t maxBounds = 6;
/// The substitutions that one question may take.
constexpr int maxSteps = 64;

void Scope::tile(Variable loop, int64_t size, const Bounds &hull) {
  Tile tile{size, hull};
  // Tiles that start at a fixed place also end at one.
  if (std::optional<int64_t> count = hull.exactCount();
      count && hull == nest.variables[loop].range)
    tile.range.highs = {hull.lows[0] +
                        llvm::divideFloorSigned(*count - 1, size) * size};
  tiles[loop] = std::move(tile);
}

std::optional<int64_t> Scope::most(const Form &form, int &fuel) const {
  if (!form.isKnown() || form.terms().empty())
    return form.asConstant();
  // A range uses only lower variables.
  auto [variable, factor] = form.terms().back();
  const Bounds &range = variable < nest.variables.size()
                            ? nest.variables[variable].range
                            : tiles.at(variable - nest.variables.size()).range;
  std::optional<int64_t> best;
  for (const Form &bound : factor > 0 ? range.highs : range.lows) {
    if (--fuel < 0)
      break;
    if (std::optional<int64_t> found = most(form.with(variable, bound), fuel))
      best = std::min(best.value_or(*found), *found);
  }
  return best;
}

std::optional<int64_t> Scope::most(const Form &form) const {
  int fuel = maxSteps;
  return most(form, fuel);
}

bool Scope::isAtMost(const Form &a, const Form &b) const {
  return most(a - b).value_or(1) <= 0;
}

std::optional<int64_t> Scope::mostCount(const Bounds &range) const {
  std::optional<int64_t> best;
  for (const Form &low : range.lows)
    for (const Form &high : range.highs)
      if (std::optional<int64_t> count = most(high - low + 1))
        best = std::min(best.value_or(*count), *count);
  return best;
}

std::optional<double> Scope::typicalCount(const Bounds &range) const {
  auto evaluate = [&](const Form &form) -> std::optional<double> {
    double sum = form.constant();
    for (auto [variable, factor] : form.terms()) {
      Variable loop = variable % nest.variables.size();
      std::optional<double> value = nest.variables[loop].typical;
      if (!value)
        return std::nullopt;
      if (loop != variable)
        *value -= double(tiles.at(loop).size - 1) / 2;
      sum += double(factor) * *value;
    }
    return sum;
  };
  std::optional<double> best;
  for (const Form &low : range.lows)
    for (const Form &high : range.highs)
      if (std::optional<double> count = evaluate(high - low + 1))
        best = std::max(1.0, std::min(best.value_or(*count), *count));
  return best;
}

void Scope::simplify(Bounds &range) const {
  for (Forms *bounds : {&range.lows, &range.highs}) {
    for (size_t i = bounds->size(); i-- && bounds->size() > 1;) {
      const Form &bound = (*bounds)[i];
      if (llvm::any_of(*bounds, [&](const Form &other) {
            return &other != &bound &&
                   (bounds == &range.lows ? isAtMost(bound, other)
                                          : isAtMost(other, bound));
          }))
        bounds->erase(&bound);
    }
  }
}

bool Scope::isUsable(const Form &form) const {
  return form.isKnown() && llvm::all_of(form.terms(), [&](Form::Term term) {
           return !contains(term.first) || nest.variables[term.first].loop;
         });
}

bool Scope::isNeverEmpty(const Bounds &range) const {
  return llvm::all_of(range.lows, [&](const Form &low) {
    return llvm::all_of(range.highs,
                        [&](const Form &high) { return isAtMost(low, high); });
  });
}

Bounds Scope::rangeOf(Variable loop, bool &isExact) const {
  const Bounds &whole = nest.variables[loop].range;
  Bounds range = whole;
  for (Forms *bounds : {&range.lows, &range.highs})
    llvm::erase_if(*bounds, [&](const Form &form) { return !isUsable(form); });
  isExact &= nest.variables[loop].isDense && range == whole;
  if (auto tile = tiles.find(loop); tile != tiles.end()) {
    Form first = Form::of(nest.tileOf(loop));
    range.lows.insert(range.lows.begin(), first);
    range.highs.insert(range.highs.begin(), first + (tile->second.size - 1));
    simplify(range);
  }
  return range;
}

/// Whether the boxes of all iterations of `loop` fill their hull.
bool Scope::staysExact(const Box &box, Variable loop,
                       const Bounds &range) const {
  auto moving = llvm::make_filter_range(
      box, [&](const Side &side) { return side.range.uses(loop); });
  if (moving.empty())
    return isNeverEmpty(range);
  const Side &side = *moving.begin();
  if (!llvm::hasSingleElement(moving))
    return false;
  if (!side.stride)
    return true;
  // One stretch must slide by no more than its length. Bounds that stand still
  // cut the hull just as they cut each stretch.
  auto slides = [&](const Form &form) { return form.factorOf(loop); };
  Bounds stretch{llvm::filter_to_vector<2>(side.range.lows, slides),
                 llvm::filter_to_vector<2>(side.range.highs, slides)};
  std::optional<int64_t> count = stretch.exactCount();
  if (!count)
    return false;
  int64_t length = *count - 1 + side.stride;
  int64_t slide = std::abs(stretch.lows[0].factorOf(loop));
  return slide % side.stride == 0 &&
         (slide == length || (slide < length && isNeverEmpty(range)));
}

/// Widens `box` by all iterations of those `loops` that are in the scope, and
/// says whether it is still exact.
bool Scope::sweep(Box &box, ArrayRef<Variable> loops, bool isExact) const {
  for (Side &side : box) {
    if (!isUsable(side.phase)) {
      side = {{}, 0, 1};
      isExact = false;
    }
  }
  for (Variable loop : llvm::reverse(loops)) {
    if (!contains(loop))
      break;
    Bounds range = rangeOf(loop, isExact);
    isExact = isExact && (range.isPoint() || staysExact(box, loop, range));
    for (Side &side : box) {
      if (!range.isPoint())
        side.stride = std::gcd(side.stride, side.phase.factorOf(loop));
      side.phase = side.phase.with(loop, range.isPoint() ? range.lows[0] : 0);
      if (!side.phase.isKnown()) {
        side = {{}, 0, 1};
        isExact = false;
      }
      if (!side.range.uses(loop))
        continue;
      for (Forms *bounds : {&side.range.lows, &side.range.highs}) {
        for (const Form &form : std::exchange(*bounds, {})) {
          int64_t factor = form.factorOf(loop);
          if (!factor) {
            bounds->push_back(form);
            continue;
          }
          bool takesLow = (factor > 0) == (bounds == &side.range.lows);
          for (const Form &end : takesLow ? range.lows : range.highs)
            bounds->push_back(form.with(loop, end));
        }
      }
      simplify(side.range);
      for (Forms *bounds : {&side.range.lows, &side.range.highs}) {
        size_t all = bounds->size();
        llvm::erase_if(*bounds,
                       [](const Form &form) { return !form.isKnown(); });
        bounds->truncate(std::min(bounds->size(), maxBounds));
        isExact &= bounds->size() == all;
      }
    }
  }
  return isExact;
}

Bounds Scope::hullOf(ArrayRef<Variable> loops) const {
  Form value = Form::of(loops.back());
  Box box{{{{value}, {value}}, value, 0}};
  sweep(box, loops, /*isExact=*/false);
  return box.front().range;
}

Box Scope::pointOf(const Access &access) {
  return llvm::map_to_vector<4>(access.subscripts, [](const Form &subscript) {
    return Side{{{subscript}, {subscript}}, subscript, 0};
  });
}

Box Scope::boxOf(const Access &access) const {
  Box box = pointOf(access);
  sweep(box, access.loops, /*isExact=*/false);
  return box;
}

std::optional<Box> Scope::exactBoxOf(const Access &access, Box start) const {
  if (access.condition >= begin || !sweep(start, access.loops, true))
    return std::nullopt;
  return start;
}

Box Scope::unite(const Box &a, const Box &b) const {
  Box both;
  for (auto [one, other] : llvm::zip(a, b)) {
    Side &side = both.emplace_back();
    side.phase = one.phase;
    side.stride = std::gcd(std::gcd(one.stride, other.stride),
                           (one.phase - other.phase).divisor());
    for (Forms Bounds::*bounds : {&Bounds::lows, &Bounds::highs}) {
      auto encloses = [&](const Form &outer, const Form &inner) {
        return bounds == &Bounds::lows ? isAtMost(outer, inner)
                                       : isAtMost(inner, outer);
      };
      for (const Form &x : one.range.*bounds) {
        for (const Form &y : other.range.*bounds) {
          if (encloses(x, y))
            (side.range.*bounds).push_back(x);
          else if (encloses(y, x))
            (side.range.*bounds).push_back(y);
        }
      }
    }
    simplify(side.range);
  }
  return both;
}

bool Scope::covers(const Box &outer, const Box &inner) const {
  for (auto [big, small] : llvm::zip(outer, inner)) {
    if (big.stride > 1 && (small.stride % big.stride ||
                           (big.phase - small.phase).divisor() % big.stride))
      return false;
    for (const Form &bound : big.range.lows)
      if (llvm::none_of(small.range.lows,
                        [&](const Form &low) { return isAtMost(bound, low); }))
        return false;
    for (const Form &bound : big.range.highs)
      if (llvm::none_of(small.range.highs, [&](const Form &high) {
            return isAtMost(high, bound);
          }))
        return false;
  }
  return true;
}
