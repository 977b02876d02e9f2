// Compiles a program with given settings, as often as the search asks.
//
//   input ─ bufferize, prepare ─▶ ∘ ─ shrink ─▶ ∘ ─ stage, place ─▶ trial
//           (checkpoints)            (goal)        (staging capacity)
//
// The program at each ∘ is saved for the last settings, so a trial repeats only
// the steps whose settings changed. A program is cloned only where the options
// allow the search to come back to it.

#ifndef BERTH_COMPILER_EVALUATOR_H
#define BERTH_COMPILER_EVALUATOR_H

#include "Compiler/Outcome.h"
#include "Compiler/Trial.h"
#include "Options/ConfiguredPass.h"

namespace berth {

/// The module that is to be planned, and the pass that is running on it.
struct SearchInput {
  mlir::ModuleOp module;
  const CompileOptions &options;
  /// Whether the tapes are yet to be lowered, and bufferization to be finished.
  bool lowersTapes = false;
  /// Runs passes on `module`, nested in the running pass.
  llvm::function_ref<mlir::LogicalResult(PipelineBuilder)> runNested;
};

/// Takes the body out of the module until `commit`. Each step runs on a body
/// that is lent to the module, because MLIR nests passes only on the op that is
/// being worked on, and the data layout may come from an op around it.
class Evaluator {
public:
  /// `hasTapes` says whether there are tapes to lower. Of `request`, it reads
  /// only what the caller sets.
  Evaluator(const SearchInput &input, bool hasTapes,
            std::optional<std::string> entryName,
            const PlanningOutcome &request);

  /// Returns the planned program, its plan and its diagnostics. It emits
  /// nothing, and leaves the module empty.
  SearchTrial evaluate(const SearchSettings &settings);

  /// Returns the program after the first step alone: on memrefs, and with no
  /// tape.
  SearchTrial bufferize(unsigned checkpoints);

  /// Makes the program of `trial` the module's, and emits its diagnostics.
  void commit(SearchTrial &trial);

  /// Whether the search may ask for checkpoints.
  bool variesCheckpoints() const;
  /// Returns the program with its tapes. Only if `variesCheckpoints`.
  mlir::ModuleOp tapedProgram() { return *unlowered.module; }

private:
  SearchTrial prepare(unsigned checkpoints);
  SearchTrial shrink(const SearchSettings &settings);
  void stageAndPlace(SearchTrial &trial);
  /// Runs passes on the program of `trial`, unless that has failed, and returns
  /// their diagnostics.
  HeldDiagnostics runPasses(SearchTrial &trial, PipelineBuilder build);

  SearchInput input;
  bool hasTapes;
  std::optional<std::string> entryName;
  const PlanningOutcome &request;
  /// The saved programs. One that has no module has been used up.
  SearchTrial unlowered, prepared, shrunk;
};

} // namespace berth

#endif // BERTH_COMPILER_EVALUATOR_H
