#include "Verify/Verify.h"

#include "Dialect/Marks.h"
#include "Verify/Findings.h"

using namespace mlir;
using namespace berth;
using namespace berth::verify;

/// One moved buffer can clash with hundreds; the rest are only counted.
constexpr unsigned maxListed = 20;

void Findings::add(bool certain, Location location, const Twine &message,
                   ArrayRef<Note> notes) {
  unsigned &count = certain ? verdict.faults : verdict.unproven;
  if (++count > maxListed || (!certain && !listUnproven))
    return;
  InFlightDiagnostic diagnostic =
      certain ? emitError(location, message)
              : emitWarning(location, "unproven: " + message);
  for (const Note &note : notes)
    if (note.op)
      diagnostic.attachNote(note.op->getLoc()) << note.text;
}

/// Null unless `value` is the memory of a public function's result.
static IntegerAttr resultNumberOf(Value value) {
  if (Operation *op = value.getDefiningOp())
    return op->getAttrOfType<IntegerAttr>(marks::result);
  auto function =
      dyn_cast<FunctionOpInterface>(value.getParentBlock()->getParentOp());
  if (!function || !value.getParentBlock()->isEntryBlock())
    return nullptr;
  return function.getArgAttrOfType<IntegerAttr>(
      cast<BlockArgument>(value).getArgNumber(), marks::result);
}

std::string verify::nameOf(Value value) {
  Operation *op = value.getDefiningOp();
  if (IntegerAttr result = resultNumberOf(value))
    return (op ? "the memory of result " : "result ") +
           std::to_string(result.getValue().getLimitedValue());
  if (isArena(value))
    return "the arena";
  if (!op)
    return "argument " +
           std::to_string(cast<BlockArgument>(value).getArgNumber());

  if (auto name = op->getAttrOfType<StringAttr>(marks::buffer))
    return "buffer '" + name.str() + "'";
  return "the buffer of this '" + op->getName().getStringRef().str() + "'";
}

Verdict berth::verifyPlacement(ModuleOp module, bool listUnproven) {
  Findings findings(listUnproven);
  Uses uses(module);
  SymbolTableCollection symbols;
  for (const std::unique_ptr<Control> &control : uses.functions()) {
    for (const Arena &arena : findArenas(*control, uses)) {
      checkArena(arena, *control, findings);
      checkReturnedArena(arena, *control, uses, findings);
      checkGuests(arena, *control, uses, findings);
    }
    checkInstances(*control, uses, findings);
    checkFrames(*control, symbols, findings);
    checkOwnership(*control, uses, findings);
    checkCounts(*control, uses, findings);
  }
  checkSharedMemory(module, uses, findings);
  return findings.verdict;
}
