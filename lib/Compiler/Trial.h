// One point of the search: the settings that it varies, and what they gave.

#ifndef BERTH_COMPILER_TRIAL_H
#define BERTH_COMPILER_TRIAL_H

#include "Compiler/HeldDiagnostics.h"
#include "Plan/Plan.h"
#include "Transforms/AffineStaging/Stage.h"
#include "Transforms/Boundary/SpaceSpellings.h"
#include "Transforms/Shrink/ReduceLoadPass.h"

namespace berth {

/// All that the search chooses, in the order of the steps that read it.
struct SearchSettings {
  void print(llvm::raw_ostream &out) const;

  /// The checkpoints of each loop that can be replayed. 0 keeps tapes whole.
  unsigned checkpoints = 0;
  /// With no goal, the program is not shrunk.
  std::optional<ShrinkGoal> shrink = std::nullopt;
  /// The bytes that staging may use. With none, the program is not staged.
  std::optional<int64_t> stagingCapacity = std::nullopt;
};

/// What the steps before staging have found. It is cheap to copy, since all
/// trials that agree in those steps start from one.
struct TrialPrefix {
  SearchSettings settings;
  /// Whether a pass failed. The diagnostics then say why.
  bool hasFailed = false;
  HeldDiagnostics diagnostics;
  /// The options for the steps to come, which `--io arena` changes.
  CompileOptions options;
  SpaceSpellings spellings;
  Shrunk shrunk;
  /// A copy of the program as bufferization left it, if one was asked for.
  std::shared_ptr<mlir::OwningOpRef<mlir::ModuleOp>> unplanned;
};

/// A program that was compiled with some settings.
struct SearchTrial : TrialPrefix {
  /// Prints the settings, and the sizes that they gave.
  void print(llvm::raw_ostream &out) const;

  mlir::OwningOpRef<mlir::ModuleOp> module;
  /// The diagnostics of staging and placement. They follow the prefix's.
  HeldDiagnostics placementDiagnostics;
  /// Set if no nest fits the staging capacity.
  std::optional<ScratchpadShortfall> shortfall;
  /// Whether the trial has failed because the scratchpad is too small.
  bool overflowsScratchpad = false;
  Plan plan;
  /// The entry function's plan, with its callees' buffers. Empty if there is no
  /// entry function.
  FunctionPlan entry;
};

inline llvm::raw_ostream &operator<<(llvm::raw_ostream &out,
                                     const SearchSettings &settings) {
  settings.print(out);
  return out;
}

inline llvm::raw_ostream &operator<<(llvm::raw_ostream &out,
                                     const SearchTrial &trial) {
  trial.print(out);
  return out;
}

} // namespace berth

#endif // BERTH_COMPILER_TRIAL_H
