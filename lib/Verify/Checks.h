// The checks of one function, and the collector of what they find.

#ifndef BERTH_VERIFY_CHECKS_H
#define BERTH_VERIFY_CHECKS_H

#include "Verify/Arenas.h"
#include "Verify/Verify.h"

namespace berth::verify {

class Findings {
public:
  explicit Findings(bool listUnproven) : listUnproven(listUnproven) {}

  struct FindingNote {
    mlir::Operation *op;
    std::string text;
  };

  /// Reports a fault if it is `certain`, and otherwise something unproven.
  void add(bool certain, mlir::Location location, const llvm::Twine &message,
           llvm::ArrayRef<FindingNote> notes = {});

  VerifyResult verdict;

private:
  bool listUnproven;
};

/// Returns how messages refer to the buffer that `value` makes.
std::string nameOf(mlir::Value value);

/// Checks the bounds, alignment and overlap of the buffers in `arena`.
void checkArena(const CheckedArena &arena, const ControlFlow &control,
                Findings &findings);

/// Checks that an arena which is returned is so on every path, as one result
/// that starts it.
void checkReturnedArena(const CheckedArena &arena, const ControlFlow &control,
                        const UseModel &uses, Findings &findings);

/// Checks that the casts of each temporary in a result argument start within
/// that temporary.
void checkOutputReuse(const CheckedArena &arena, const ControlFlow &control,
                      const UseModel &uses, Findings &findings);

/// Checks that each call gives its callee a workspace of its own, aligned as
/// the callee needs.
void checkCalleeWorkspaces(const ControlFlow &control,
                           mlir::SymbolTableCollection &symbols,
                           Findings &findings);

/// Checks that no instance gets a slot or a slice that another still has.
void checkInstances(const ControlFlow &control, const UseModel &uses,
                    Findings &findings);

/// Checks reference counts: no block of a sequence or a tape is used after its
/// last release.
void checkCounts(const ControlFlow &control, const UseModel &uses,
                 Findings &findings);

/// Checks that no memory of a workgroup is placed or freed.
void checkSharedMemory(mlir::ModuleOp module, const UseModel &uses,
                       Findings &findings);

/// Checks for leaks, and for frees that come twice, too early or for the wrong
/// buffer.
void checkOwnership(const ControlFlow &control, const UseModel &uses,
                    Findings &findings);

/// Reports the violations that `trace` found. With `lenient`, the buffer may
/// not be the function's to free, so the program's own frees are not at fault.
void reportViolations(const Trace &trace, bool lenient, Findings &findings);

} // namespace berth::verify

#endif // BERTH_VERIFY_CHECKS_H
