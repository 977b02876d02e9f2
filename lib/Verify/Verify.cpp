#include "Verify/Verify.h"

#include "Dialect/Marks.h"
#include "Verify/Checks.h"
#include "llvm/Support/DebugLog.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InterleavedRange.h"

#define DEBUG_TYPE "berth-verify"

using namespace mlir;
using namespace berth;
using namespace berth::verify;

/// The most findings of a kind that are reported, since one misplaced buffer
/// can clash with hundreds. The rest are only counted.
constexpr unsigned maxListed = 20;

void Findings::add(bool certain, Location location, const Twine &message,
                   ArrayRef<FindingNote> notes) {
  unsigned &count = certain ? verdict.faults : verdict.unproven;
  if (++count > maxListed || (!certain && !listUnproven))
    return;
  InFlightDiagnostic diagnostic =
      certain ? emitError(location, message)
              : emitWarning(location, "unproven: " + message);
  for (const FindingNote &note : notes)
    if (note.op)
      diagnostic.attachNote(note.op->getLoc()) << note.text;
}

std::string verify::nameOf(Value value) {
  Operation *op = value.getDefiningOp();
  if (std::optional<int64_t> result = marks::result.get(value))
    return (op ? "the memory of result " : "result ") + std::to_string(*result);
  if (isArena(value))
    return "the arena";
  if (!op)
    return "argument " +
           std::to_string(cast<BlockArgument>(value).getArgNumber());
  if (std::optional<StringRef> name = marks::buffer.get(op))
    return "buffer '" + name->str() + "'";
  return "the buffer of this '" + op->getName().getStringRef().str() + "'";
}

VerifyResult berth::verifyPlacement(ModuleOp module, bool listUnproven) {
  Findings findings(listUnproven);
  UseModel uses(module);
  SymbolTableCollection symbols;
  for (const std::unique_ptr<ControlFlow> &control : uses.functions()) {
    for (const CheckedArena &arena : findArenas(*control, uses)) {
      for (const CheckedBuffer &buffer : arena.buffers)
        LDBG() << nameOf(buffer.value) << " at " << buffer.value.getLoc()
               << " is live at points "
               << llvm::interleaved(
                      llvm::map_range(buffer.trace.live, [](Interval range) {
                        return llvm::formatv("{0}-{1}", range.begin,
                                             range.end - 1)
                            .str();
                      }));
      checkArena(arena, *control, findings);
      checkReturnedArena(arena, *control, uses, findings);
      checkOutputReuse(arena, *control, uses, findings);
    }
    checkInstances(*control, uses, findings);
    checkCalleeWorkspaces(*control, symbols, findings);
    checkOwnership(*control, uses, findings);
    checkCounts(*control, uses, findings);
  }
  checkSharedMemory(module, uses, findings);
  return findings.verdict;
}

#undef DEBUG_TYPE
