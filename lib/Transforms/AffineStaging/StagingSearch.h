// Decides where in a nest each access is staged, at the least cost.
//
// At a loop, the search either tiles the band there and stages some groups, or
// goes deeper. Among siblings, it keeps groups *resident* across several of
// them where that pays, by dynamic programming over the ranges of siblings.
// What is not staged at one depth is decided further in, with the capacity that
// is left.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_STAGINGSEARCH_H
#define BERTH_TRANSFORMS_AFFINESTAGING_STAGINGSEARCH_H

#include "Transforms/AffineStaging/LoopBand.h"
#include "Transforms/AffineStaging/ScratchpadCapacity.h"
#include "Transforms/AffineStaging/StagingDecision.h"

namespace berth::staging {

/// The search changes no IR. It keeps its analyses from one `decide` to the
/// next, which must all have one alignment.
class StagingSearch {
public:
  explicit StagingSearch(const NestModel &model)
      : model(model), dependences(model) {}

  /// The cheapest decision found whose buffers and tags fit `capacity`.
  StagingDecision decide(ScratchpadCapacity capacity);
  /// The least capacity at which anything is staged, given that nothing is at
  /// `tooSmall`. Returns none if no capacity would do.
  std::optional<int64_t> findMinCapacity(ScratchpadCapacity tooSmall);

private:
  /// The accesses that are not staged further out, in ascending order.
  using PendingAccesses = std::vector<unsigned>;
  using SharedDecision = std::shared_ptr<const StagingDecision>;

  StagingDecision decideBlock(llvm::ArrayRef<NestNode> nodes,
                              ScratchpadCapacity capacity,
                              const PendingAccesses &pending);
  StagingDecision decideEachNode(llvm::ArrayRef<NestNode> nodes,
                                 ScratchpadCapacity capacity,
                                 const PendingAccesses &pending);
  SharedDecision decideNode(const NestNode &node, ScratchpadCapacity capacity,
                            const PendingAccesses &pending);
  StagingDecision decideInside(const NestNode &node,
                               ScratchpadCapacity capacity,
                               const PendingAccesses &pending);

  llvm::ArrayRef<StagingBuffer>
  findResidentCandidates(llvm::ArrayRef<NestNode> nodes,
                         const PendingAccesses &pending);
  StagingDecision decideResidents(llvm::ArrayRef<NestNode> nodes,
                                  ScratchpadCapacity capacity,
                                  const PendingAccesses &pending);
  void tryResidents(llvm::ArrayRef<NestNode> nodes,
                    llvm::ArrayRef<const StagingBuffer *> residents,
                    ScratchpadCapacity capacity, PendingAccesses pending,
                    StagingDecision &best);

  LoopBand &bandOf(const NestNode &root, GroupingSample sample,
                   const PendingAccesses &pending);
  bool tryBand(const NestNode &root, LoopBand &band,
               ScratchpadCapacity capacity, const PendingAccesses &pending,
               StagingDecision &best);
  bool tryGroups(const NestNode &root, LoopBand &band,
                 llvm::ArrayRef<unsigned> groups, ScratchpadCapacity capacity,
                 const PendingAccesses &rest, StagingDecision &best);

  bool isOverBudget() const;

  const NestModel &model;
  Dependences dependences;
  /// The decision for each node, free bytes and pending accesses.
  std::map<std::tuple<const NestNode *, int64_t, PendingAccesses>,
           SharedDecision>
      decisions;
  std::map<std::tuple<const NestNode *, GroupingSample, PendingAccesses>,
           std::optional<LoopBand>>
      bands;
  /// The candidates for each first node, number of nodes and pending accesses.
  std::map<std::tuple<const NestNode *, size_t, PendingAccesses>,
           std::vector<StagingBuffer>>
      residentCandidates;
};

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_STAGINGSEARCH_H
