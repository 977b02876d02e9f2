// Compares all that a call leaves behind with what a reference call left: its
// results, its arguments, its mutable globals and what it printed.

#ifndef BERTH_RUN_COMPARISON_H
#define BERTH_RUN_COMPARISON_H

#include "Run/Call.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"

namespace berth {

class OutputComparison {
public:
  explicit OutputComparison(Execution reference)
      : reference(std::move(reference)) {}

  /// A sentence for each output of `got` that differs from the reference's.
  std::vector<std::string> differencesIn(const Execution &got) const;

  /// Stops comparing what differs in `again`, another call of the reference
  /// program: the program does not determine those values.
  void ignoreWhatVaries(const Execution &again);
  /// How many elements and printed words are ignored as varying.
  int64_t ignoredCount() const;

  void ignoreArgument(unsigned number) { ignoredArguments.insert(number); }

private:
  Execution reference;
  llvm::DenseSet<size_t> ignoredArguments;
  /// For each output, by its name, the elements that vary. A bit past the last
  /// element stands for the shape.
  std::map<std::string, llvm::BitVector> ignored;
};

} // namespace berth

#endif // BERTH_RUN_COMPARISON_H
