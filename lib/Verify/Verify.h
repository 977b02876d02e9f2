// Checks a finished program. It shares no analysis with the planner. The rules
// and marks that it trusts are listed in docs/architecture.md.

#ifndef BERTH_VERIFY_VERIFY_H
#define BERTH_VERIFY_VERIFY_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

struct VerifyResult {
  /// How many buffers were checked.
  unsigned buffers = 0;
  /// How many faults were found. Each is reported as an error.
  unsigned faults = 0;
  /// How many things could be shown neither safe nor unsafe.
  unsigned unproven = 0;
};

/// Finds buffers that overlap while live, views that are misaligned or pass the
/// end of their arena, leaks, double frees, uses after a free, and buffers that
/// are reused or freed under a task. With `listUnproven`, each thing that is
/// unproven gets a warning.
VerifyResult verifyPlacement(mlir::ModuleOp module, bool listUnproven);

/// The byte that `poisonDeadBuffers` writes. Floats made of it are NaN.
constexpr uint8_t poisonByte = 0xFF;

/// Fills each buffer of an arena with `poisonByte` where it dies, and each
/// block of a pool too. A routine that is given a dead block stops the program.
void poisonDeadBuffers(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_VERIFY_VERIFY_H
