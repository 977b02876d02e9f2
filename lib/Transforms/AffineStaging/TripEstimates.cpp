#include "Transforms/AffineStaging/TripEstimates.h"

#include "Target/CostModel.h"

using namespace mlir;
using namespace berth;
using namespace berth::staging;

/// The most iterations of `loop` that keep its subscripts within the static
/// dimensions of their arrays.
static double tripsWithinArrays(const NestModel &model, VariableId loop) {
  std::optional<double> trips;
  for (const ArrayAccess &access : model.accesses) {
    ArrayRef<int64_t> shape = model.arrays[access.array].type.getShape();
    for (auto [subscript, size] : llvm::zip(access.subscripts, shape)) {
      int64_t coefficient = subscript.coefficientOf(loop);
      if (coefficient && ShapedType::isStatic(size))
        trips = std::min(trips.value_or(HUGE_VAL),
                         double(size) / double(std::abs(coefficient)));
    }
  }
  return std::max(1.0, trips.value_or(assumedExtent));
}

/// Returns the typical value of `bound`. A symbol in it that has no typical
/// value yet gets the one that brings `bound` nearest to `wanted`.
static double fitBound(NestModel &model, const NestExpr &bound, double wanted) {
  double sum = bound.constant();
  for (auto [id, coefficient] : bound.terms())
    sum += double(coefficient) * model.variables[id].typicalValue.value_or(0);
  for (auto [id, coefficient] : bound.terms()) {
    NestVariable &symbol = model.variables[id];
    if (symbol.typicalValue)
      continue;
    double value = (wanted - sum) / double(coefficient);
    for (const NestExpr &maximum : symbol.range.upper)
      value = std::min<double>(value, maximum.constant());
    symbol.typicalValue = value;
    sum += double(coefficient) * value;
  }
  return sum;
}

static void estimateLoop(NestModel &model, VariableId loop) {
  NestVariable &variable = model.variables[loop];
  double first = variable.range.lower.empty() ? 0 : -HUGE_VAL;
  for (const NestExpr &bound : variable.range.lower)
    first = std::max(first, fitBound(model, bound, 0));
  double wantedLast = first + tripsWithinArrays(model, loop) - 1;
  double last = variable.range.upper.empty() ? wantedLast : HUGE_VAL;
  for (const NestExpr &bound : variable.range.upper)
    last = std::min(last, fitBound(model, bound, wantedLast));
  variable.typicalValue = (first + last) / 2;
  variable.typicalTrips = std::max(1.0, last - first + 1);
}

void staging::estimateTripCounts(NestModel &model) {
  for (VariableId id = 0; id < model.variables.size(); ++id)
    if (model.variables[id].loop)
      estimateLoop(model, id);
}
