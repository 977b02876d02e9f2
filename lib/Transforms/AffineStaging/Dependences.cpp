#include "Transforms/AffineStaging/Dependences.h"

#include "mlir/Analysis/Presburger/IntegerRelation.h"
#include "mlir/Analysis/Presburger/Simplex.h"

using namespace mlir;
using namespace berth::staging;

static void constrain(const Form &value, const Bounds &range,
                      SmallVectorImpl<Form> &nonNegatives) {
  for (const Form &low : range.lows)
    nonNegatives.push_back(value - low);
  for (const Form &high : range.highs)
    nonNegatives.push_back(high - value);
}

bool Dependences::mayHold(ArrayRef<Form> zeros, ArrayRef<Form> nonNegatives) {
  for (const Form &form : zeros) {
    int64_t divisor = (form - form.constant()).divisor();
    if (form.isKnown() &&
        (divisor ? form.constant() % divisor : form.constant()))
      return false;
  }
  if (--questionsLeft < 0)
    return true;
  llvm::SmallDenseMap<Variable, unsigned, 32> columns;
  for (const Form &form : llvm::concat<const Form>(zeros, nonNegatives))
    for (auto [variable, factor] : form.terms())
      columns.try_emplace(variable, columns.size());
  presburger::Simplex simplex(columns.size());
  auto rowOf = [&](const Form &form) {
    SmallVector<DynamicAPInt> row(columns.size() + 1, DynamicAPInt(0));
    if (form.isKnown()) {
      for (auto [variable, factor] : form.terms())
        row[columns.at(variable)] = DynamicAPInt(factor);
      row.back() = DynamicAPInt(form.constant());
    }
    return row;
  };
  for (const Form &form : zeros)
    if (!simplex.isEmpty())
      simplex.addEquality(rowOf(form));
  for (const Form &form : nonNegatives)
    if (!simplex.isEmpty())
      simplex.addInequality(rowOf(form));
  return !simplex.isEmpty();
}

unsigned Dependences::commonLoops(unsigned a, unsigned b) const {
  const auto &loops = nest.accesses[a].loops;
  return llvm::mismatch(loops, nest.accesses[b].loops).first - loops.begin();
}

/// A `loop` past those that they share stands for one iteration of them all.
bool Dependences::isCarried(unsigned earlier, unsigned later, unsigned loop,
                            std::optional<unsigned> reversed) {
  const Access &first = nest.accesses[earlier], &second = nest.accesses[later];
  bool isShared = loop < commonLoops(earlier, later);
  if (first.array != second.array || !(first.isWrite || second.isWrite) ||
      (!isShared && earlier >= later))
    return false;
  std::array key{earlier, later, loop, reversed.value_or(0)};
  if (auto known = answers.find(key); known != answers.end())
    return known->second;
  if (questionsLeft < 0)
    return true;

  // What is defined in the loop has a value of its own for the later access.
  unsigned begin =
      isShared ? nest.variables[first.loops[loop]].position : UINT_MAX;
  auto afterwards = [&](const Form &form) {
    Form renamed = form;
    for (auto [variable, factor] : form.terms())
      if (nest.variables[variable].position >= begin)
        renamed =
            renamed.with(variable, Form::of(nest.variables.size() + variable));
    return renamed;
  };
  SmallVector<Form> zeros, nonNegatives;
  for (auto [a, b] : llvm::zip(first.subscripts, second.subscripts))
    zeros.push_back(a - afterwards(b));
  for (Variable own : second.loops)
    constrain(Form::of(own), nest.variables[own].range, nonNegatives);
  for (Form &form : nonNegatives)
    form = afterwards(form);
  for (Variable own : first.loops)
    constrain(Form::of(own), nest.variables[own].range, nonNegatives);
  auto distance = [&](unsigned depth) {
    Form value = Form::of(first.loops[depth]);
    return afterwards(value) - value;
  };
  if (isShared)
    nonNegatives.push_back(distance(loop) - 1);
  if (reversed)
    nonNegatives.push_back(Form(-1) - distance(*reversed));
  return answers[key] = mayHold(zeros, nonNegatives);
}

bool Dependences::mayFollow(unsigned earlier, unsigned later, unsigned depth) {
  return llvm::any_of(
      llvm::seq_inclusive(depth, commonLoops(earlier, later)),
      [&](unsigned loop) { return isCarried(earlier, later, loop); });
}

bool Dependences::mayMeet(const Box &a, const Box &b,
                          ArrayRef<Variable> loops) {
  SmallVector<Form> nonNegatives;
  for (Variable loop : loops)
    constrain(Form::of(loop), nest.variables[loop].range, nonNegatives);
  for (size_t i = 0; i < a.size(); ++i)
    for (const Box *box : {&a, &b})
      constrain(Form::of(nest.variables.size() + i), (*box)[i].range,
                nonNegatives);
  return mayHold({}, nonNegatives);
}
