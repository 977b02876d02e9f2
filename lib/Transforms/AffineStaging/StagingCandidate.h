// One version of some sibling nests, with all that staging knows of it: the
// clone, its model, its tests for overlap, and the best decision for it.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_STAGINGCANDIDATE_H
#define BERTH_TRANSFORMS_AFFINESTAGING_STAGINGCANDIDATE_H

#include "Transforms/AffineStaging/AliasGuard.h"
#include "Transforms/AffineStaging/NormalizedClone.h"
#include "Transforms/AffineStaging/StagingSearch.h"

namespace berth::staging {

/// The program is left as it was, unless `apply` is called.
class StagingCandidate {
public:
  StagingCandidate(const SiblingNests &siblings, const StagingAliases &aliases,
                   mlir::SymbolTableCollection &symbols);
  StagingCandidate(const StagingCandidate &) = delete;

  const NestModel &model() const { return nest; }
  const AliasGuard &guard() const { return aliasGuard; }
  /// The result of the last `decide`.
  const StagingDecision &decision() const { return bestDecision; }
  StagingSearch &search() { return *stagingSearch; }

  /// Distributes the loops of the clone, from the innermost out. Returns
  /// whether it split any.
  bool distributeLoops();
  void decide(ScratchpadCapacity capacity) {
    bestDecision = search().decide(capacity);
  }
  /// Stages the clone, and puts it in the place of the nests. The caller must
  /// erase those.
  void apply(const Policy &policy);

  /// Prints the cost, the tests, the symbols, the decision, and what stays in
  /// slow memory.
  void print(llvm::raw_ostream &out) const;

private:
  void analyze();

  const SiblingNests &siblings;
  const StagingAliases &aliases;
  mlir::SymbolTableCollection &symbols;
  NormalizedClone clone;
  bool isDistributed = false;
  NestModel nest;
  AliasGuard aliasGuard;
  std::optional<StagingSearch> stagingSearch;
  StagingDecision bestDecision;
};

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_STAGINGCANDIDATE_H
