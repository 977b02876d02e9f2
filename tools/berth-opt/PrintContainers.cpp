// The decisions for sequences and tapes, at the default options:
//
// - `-berth-print-sequences`: which alias classes get a pool, why the others do
//   not, and where each element comes from.
// - `-berth-print-tapes`: what is rematerialized, which loops can get
//   checkpoints, and the storage of each tape and each pushed buffer.
//
// Both take a program that has been prepared and bufferized.

#include "Conversion/Sequences/Decision.h"
#include "Conversion/Sequences/Sequence.h"
#include "Conversion/Tapes/Decision.h"
#include "Conversion/Tapes/Prepare.h"
#include "Conversion/Tapes/Rematerialize.h"
#include "Conversion/Tapes/Replay.h"
#include "Conversion/Tapes/Tape.h"
#include "Dialect/Marks.h"
#include "PrintPass.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"

using namespace mlir;
using namespace berth;

static LogicalResult refuseUnprepared(ModuleOp module, StringRef containers) {
  return emitError(module.getLoc()) << "first run 'berth-prepare-" << containers
                                    << "' and 'berth-bufferize-tensors'";
}

static void insertDialectsOfContainers(DialectRegistry &registry) {
  registry.insert<arith::ArithDialect, cf::ControlFlowDialect,
                  memref::MemRefDialect, scf::SCFDialect>();
}

namespace {
struct PrintSequences : PrintPass<PrintSequences> {
  /// Their own checks say which passes must come first.
  static constexpr bool takesTensors = true;
  static constexpr StringLiteral argument = "berth-print-sequences";
  static constexpr StringLiteral description =
      "Print where each sequence and each of its elements lies, and why";

  void getDependentDialects(DialectRegistry &registry) const override {
    insertDialectsOfContainers(registry);
  }

  LogicalResult print(ModuleOp module, raw_ostream &out) {
    if (!hasSequences(module))
      return success();
    if (!marks::sequencesPrepared.isOn(module) ||
        hasSequenceOpsOnTensors(module))
      return refuseUnprepared(module, "sequences");
    CompileOptions options;
    sequence::normalizeSequences(module, options);
    auto decisions = sequence::decideSequences(module, options);
    if (failed(decisions))
      return failure();
    for (const sequence::SequenceDecision &decision : *decisions)
      decision.print(out);
    return success();
  }
};

struct PrintTapes : PrintPass<PrintTapes> {
  /// Their own checks say which passes must come first.
  static constexpr bool takesTensors = true;
  static constexpr StringLiteral argument = "berth-print-tapes";
  static constexpr StringLiteral description =
      "Print what becomes of each tape, and which loops can get checkpoints";

  void getDependentDialects(DialectRegistry &registry) const override {
    insertDialectsOfContainers(registry);
  }

  LogicalResult print(ModuleOp module, raw_ostream &out) {
    if (!hasTapes(module))
      return success();
    if (!marks::tapesPrepared.isOn(module))
      return refuseUnprepared(module, "tapes");
    CompileOptions options;
    tape::normalizeTapes(module, options);
    for (FunctionOpInterface function : tape::functionsWithTapes(module)) {
      out << "values of @" << function.getName() << '\n';
      for (const tape::Sweep &sweep : tape::findDisjointSweeps(function)) {
        auto decision = tape::decideRematerialization(sweep);
        decision.print(out);
        tape::rematerialize(decision);
      }
    }
    for (auto &[function, replays] : tape::findReplays(module)) {
      out << "loops of @" << function.getName() << '\n';
      for (const tape::Replay &replay : replays)
        replay.print(out);
    }
    for (tape::TapeDecision &decision : tape::decideTapes(module, options)) {
      out << "storage of @" << decision.function.getName() << '\n';
      decision.print(out);
    }
    return success();
  }
};
} // namespace

static PassRegistration<PrintSequences> printSequences;
static PassRegistration<PrintTapes> printTapes;
