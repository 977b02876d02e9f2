// Compares all that a call leaves behind with what a reference call left: its
// results, its arguments, its mutable globals and what it printed.

#ifndef BERTH_RUN_COMPARISON_H
#define BERTH_RUN_COMPARISON_H

#include "Run/Call.h"
#include "llvm/ADT/BitVector.h"

namespace berth {

class Comparison {
public:
  explicit Comparison(Execution reference) : reference(std::move(reference)) {}

  /// A sentence for each output of `got` that differs from the reference's.
  std::vector<std::string> differencesIn(const Execution &got) const;

  /// `again` is another call of the reference program. What differs there is
  /// not determined by the program, and is not compared from now on.
  void ignoreWhatVaries(const Execution &again);
  /// How many elements and printed words that is.
  int64_t ignoredCount() const;

  void ignoreArgument(unsigned number) { unread.insert(number); }

private:
  Execution reference;
  llvm::DenseSet<size_t> unread;
  /// By the name of an output. A bit past its last element stands for its
  /// shape.
  std::map<std::string, llvm::BitVector> ignored;
};

} // namespace berth

#endif // BERTH_RUN_COMPARISON_H
