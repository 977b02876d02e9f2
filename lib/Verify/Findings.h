// Reports what the checks find, and counts it.

#ifndef BERTH_VERIFY_FINDINGS_H
#define BERTH_VERIFY_FINDINGS_H

#include "Verify/Arenas.h"
#include "Verify/Verify.h"

namespace berth::verify {

class Findings {
public:
  explicit Findings(bool listUnproven) : listUnproven(listUnproven) {}

  struct Note {
    mlir::Operation *op;
    std::string text;
  };

  /// A fault if it is `certain`, and otherwise something unproven.
  void add(bool certain, mlir::Location location, const llvm::Twine &message,
           llvm::ArrayRef<Note> notes = {});

  Verdict verdict;

private:
  bool listUnproven;
};

/// How messages refer to the buffer that `value` makes.
std::string nameOf(mlir::Value value);

/// Bounds, alignment and overlap.
void checkArena(const Arena &arena, const Control &control, Findings &findings);

/// That an arena which is returned is so on every path, as one result that
/// starts it.
void checkReturnedArena(const Arena &arena, const Control &control,
                        const Uses &uses, Findings &findings);

/// That the casts of each guest of a result argument start within that guest.
void checkGuests(const Arena &arena, const Control &control, const Uses &uses,
                 Findings &findings);

/// That each call gives its callee an arena of its own, aligned as it needs.
void checkFrames(const Control &control, mlir::SymbolTableCollection &symbols,
                 Findings &findings);

/// That no instance gets a slot or a slice that another still has.
void checkInstances(const Control &control, const Uses &uses,
                    Findings &findings);

/// That no cell of a sequence or a tape is used after its last release.
void checkCounts(const Control &control, const Uses &uses, Findings &findings);

/// That no memory of a workgroup is placed or freed.
void checkSharedMemory(mlir::ModuleOp module, const Uses &uses,
                       Findings &findings);

/// Leaks, and frees that come twice, too early or for the wrong buffer.
void checkOwnership(const Control &control, const Uses &uses,
                    Findings &findings);
void reportMishaps(const Trace &trace, bool lenient, Findings &findings);

} // namespace berth::verify

#endif // BERTH_VERIFY_FINDINGS_H
