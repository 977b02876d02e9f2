// What each rewrite did to a tensor, or why it left the tensor alone. The log
// is printed with the schedule, and traced under `--debug-only=berth-fuse`.

#ifndef BERTH_SCHEDULE_REWRITES_REWRITELOG_H
#define BERTH_SCHEDULE_REWRITES_REWRITELOG_H

#include "Schedule/Graph/TensorGraph.h"

namespace berth::schedule {

class RewriteLog {
public:
  struct Note {
    int tensor = none;
    llvm::StringRef rewrite;
    bool isApplied = false;
    /// What was done, or why it was not.
    llvm::StringRef text;
  };

  /// Sets the rewrite to which the next notes belong.
  void begin(llvm::StringRef name) { rewrite = name; }

  /// Records that the rewrite had `effect` on `tensor`, unless `refusal` gives
  /// a reason why it had none.
  void record(const TensorGraph &graph, int tensor, llvm::StringRef effect,
              RefusalText refusal = {});

  llvm::ArrayRef<Note> notes() const { return allNotes; }

private:
  llvm::StringRef rewrite;
  std::vector<Note> allNotes;
};

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_REWRITES_REWRITELOG_H
