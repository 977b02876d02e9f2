#include "Transforms/AffineStaging/StagingCandidate.h"

#include "Analysis/Labels.h"
#include "Transforms/AffineStaging/AccumulatorsToMemory.h"
#include "Transforms/AffineStaging/LoopDistribution.h"
#include "Transforms/AffineStaging/NestReader.h"
#include "Transforms/AffineStaging/SlowAccesses.h"
#include "Transforms/AffineStaging/StagingRewrite.h"
#include "llvm/Support/Format.h"

using namespace mlir;
using namespace berth;
using namespace berth::staging;

StagingCandidate::StagingCandidate(const SiblingNests &siblings,
                                   const StagingAliases &aliases,
                                   SymbolTableCollection &symbols)
    : siblings(siblings), aliases(aliases), symbols(symbols),
      clone(siblings.ops) {
  analyze();
}

void StagingCandidate::analyze() {
  bestDecision = {};
  nest = readNestModel(clone, siblings.maxima, symbols);
  aliasGuard = analyzeAliasing(nest, siblings.maxima, aliases);
  stagingSearch.emplace(nest);
}

bool StagingCandidate::distributeLoops() {
  if (moveAccumulatorsToMemory(nest))
    analyze();
  size_t depth = 0;
  for (const ArrayAccess &access : nest.accesses)
    depth = std::max(depth, access.loops.size());
  while (depth--) {
    if (!distributeLoopsAt(nest, depth))
      continue;
    isDistributed = true;
    analyze();
  }
  return isDistributed;
}

void StagingCandidate::apply(const Policy &policy) {
  assert(!bestDecision.isEmpty() && "nests that stage nothing are left alone");
  applyStaging(nest, bestDecision, policy);
  clone.commit([&](ArithWriter &out) { return aliasGuard.write(out); });
}

void StagingCandidate::print(raw_ostream &out) const {
  out << labelOf(siblings.ops.front());
  if (siblings.ops.size() > 1)
    out << " and " << siblings.ops.size() - 1 << " more";
  if (isDistributed)
    out << ", distributed";
  out << ": cost " << llvm::format("%.0f", bestDecision.cost) << '\n';
  constexpr unsigned indent = 2;
  if (!bestDecision.isEmpty()) {
    aliasGuard.print(out, indent);
    for (auto [id, variable] : llvm::enumerate(nest.variables)) {
      if (variable.loop)
        continue;
      out.indent(indent) << nest.nameOf(id) << " is "
                         << labelOf(variable.value);
      for (const NestExpr &maximum : variable.range.upper)
        out << ", at most " << nest.textOf(maximum);
      out << '\n';
    }
    bestDecision.print(out, nest, indent);
  }
  for (const SlowAccess &slow : findSlowAccesses(nest, bestDecision))
    out.indent(indent) << labelOf(slow.location) << ": " << slow.message
                       << '\n';
}
