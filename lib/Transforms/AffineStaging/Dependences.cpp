#include "Transforms/AffineStaging/Dependences.h"

#include "mlir/Analysis/Presburger/IntegerRelation.h"
#include "mlir/Analysis/Presburger/Simplex.h"
#include "llvm/Support/DebugLog.h"

using namespace mlir;
using namespace berth::staging;

#define DEBUG_TYPE "berth-stage"

/// Adds the constraints that keep `variable` in `range`.
static void constrainToRange(VariableId variable, const LinearRange &range,
                             SmallVectorImpl<NestExpr> &nonNegatives) {
  NestExpr value = NestExpr::variable(variable);
  for (const NestExpr &lower : range.lower)
    nonNegatives.push_back(value - lower);
  for (const NestExpr &upper : range.upper)
    nonNegatives.push_back(upper - value);
}

/// The GCD test: whether no integers can make `expr` zero.
static bool isNeverZero(const NestExpr &expr) {
  if (expr.hasOverflowed())
    return false;
  int64_t divisor = (expr - expr.constant()).knownDivisor();
  return divisor ? expr.constant() % divisor != 0 : expr.constant() != 0;
}

bool Dependences::mayHaveSolution(ArrayRef<NestExpr> zeros,
                                  ArrayRef<NestExpr> nonNegatives) {
  if (llvm::any_of(zeros, isNeverZero))
    return false;
  if (--simplexRunsLeft < 0) {
    if (simplexRunsLeft == -1)
      LDBG() << "too many dependence queries: all further pairs may depend";
    return true;
  }
  llvm::SmallDenseMap<VariableId, unsigned, 32> columns;
  for (const NestExpr &expr : llvm::concat<const NestExpr>(zeros, nonNegatives))
    for (auto [variable, coefficient] : expr.terms())
      columns.try_emplace(variable, columns.size());
  // An expression that has overflowed gives a row of zeros, which always holds.
  auto rowOf = [&](const NestExpr &expr) {
    SmallVector<DynamicAPInt> row(columns.size() + 1, DynamicAPInt(0));
    if (!expr.hasOverflowed()) {
      for (auto [variable, coefficient] : expr.terms())
        row[columns.at(variable)] = DynamicAPInt(coefficient);
      row.back() = DynamicAPInt(expr.constant());
    }
    return row;
  };
  presburger::Simplex simplex(columns.size());
  for (const NestExpr &expr : zeros)
    if (!simplex.isEmpty())
      simplex.addEquality(rowOf(expr));
  for (const NestExpr &expr : nonNegatives)
    if (!simplex.isEmpty())
      simplex.addInequality(rowOf(expr));
  return !simplex.isEmpty();
}

unsigned Dependences::countCommonLoops(unsigned a, unsigned b) const {
  const auto &loops = model.accesses[a].loops;
  return llvm::mismatch(loops, model.accesses[b].loops).first - loops.begin();
}

bool Dependences::query(unsigned source, unsigned sink, unsigned depth,
                        std::optional<unsigned> backwardDepth) {
  const ArrayAccess &from = model.accesses[source], &to = model.accesses[sink];
  if (from.array != to.array || !(from.isWrite || to.isWrite))
    return false;
  // Within one iteration, accesses run in the order of the text.
  bool isInCommonLoop = depth < countCommonLoops(source, sink);
  if (!isInCommonLoop && source >= sink)
    return false;
  assert((!backwardDepth || *backwardDepth > depth) && "not an inner loop");
  std::array key{source, sink, depth, backwardDepth.value_or(0)};
  if (auto known = answers.find(key); known != answers.end())
    return known->second;
  if (simplexRunsLeft < 0)
    return true;

  // Each variable that is defined in the carrying loop has a second copy, for
  // its value at the sink.
  unsigned loopPoint =
      isInCommonLoop ? model.variables[from.loops[depth]].point : UINT_MAX;
  auto atSink = [&](const NestExpr &expr) {
    NestExpr renamed = expr;
    for (auto [variable, coefficient] : expr.terms())
      if (model.variables[variable].point >= loopPoint)
        renamed = renamed.substitute(
            variable, NestExpr::variable(model.variables.size() + variable));
    return renamed;
  };
  auto distanceIn = [&](unsigned loopDepth) {
    NestExpr atSource = NestExpr::variable(from.loops[loopDepth]);
    return atSink(atSource) - atSource;
  };

  SmallVector<NestExpr> zeros, nonNegatives;
  for (auto [a, b] : llvm::zip_equal(from.subscripts, to.subscripts))
    zeros.push_back(a - atSink(b));
  for (VariableId loop : to.loops)
    constrainToRange(loop, model.variables[loop].range, nonNegatives);
  for (NestExpr &constraint : nonNegatives)
    constraint = atSink(constraint);
  for (VariableId loop : from.loops)
    constrainToRange(loop, model.variables[loop].range, nonNegatives);
  if (isInCommonLoop)
    nonNegatives.push_back(distanceIn(depth) - 1);
  if (backwardDepth)
    nonNegatives.push_back(NestExpr(-1) - distanceIn(*backwardDepth));
  return answers[key] = mayHaveSolution(zeros, nonNegatives);
}

bool Dependences::mayDepend(unsigned source, unsigned sink, unsigned depth) {
  return llvm::any_of(
      llvm::seq_inclusive(depth, countCommonLoops(source, sink)),
      [&](unsigned carrier) { return isCarried(source, sink, carrier); });
}

bool Dependences::mayIntersect(const StridedBox &a, const StridedBox &b,
                               ArrayRef<VariableId> outerLoops) {
  SmallVector<NestExpr> nonNegatives;
  for (VariableId loop : outerLoops)
    constrainToRange(loop, model.variables[loop].range, nonNegatives);
  // A fresh variable for each subscript of the shared element.
  for (size_t i = 0; i < a.size(); ++i)
    for (const StridedBox *box : {&a, &b})
      constrainToRange(model.variables.size() + i, (*box)[i].range,
                       nonNegatives);
  return mayHaveSolution({}, nonNegatives);
}

#undef DEBUG_TYPE
