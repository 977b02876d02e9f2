// The decisions for sequences and tapes, at the default options:
//
// - `-berth-print-sequences`: which alias classes get a pool, why the others do
//   not, and where each element comes from.
// - `-berth-print-tapes`: what is rematerialized, which loops can get
//   checkpoints, and the storage of each tape and each pushed buffer.
//
// Both take a program that has been prepared and bufferized.

#include "Conversion/Sequences/Decision.h"
#include "Conversion/Tapes/Decision.h"
#include "Conversion/Tapes/Prepare.h"
#include "Conversion/Tapes/Rematerialize.h"
#include "Conversion/Tapes/Replay.h"
#include "PrintPass.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"

using namespace mlir;
using namespace berth;

static LogicalResult requireBufferized(ModuleOp module) {
  auto check = [](Operation *op) -> WalkResult {
    if (llvm::none_of(op->getOperandTypes(), llvm::IsaPred<TensorType>) &&
        llvm::none_of(op->getResultTypes(), llvm::IsaPred<TensorType>) &&
        !isa<SplitOp, ConstructOp>(op))
      return success();
    return op->emitError("this op is not bufferized; first run "
                         "-berth-prepare-tapes, -berth-prepare-sequences and "
                         "-berth-bufferize-tensors");
  };
  return failure(module.walk(check).wasInterrupted());
}

static void insertDialectsOfContainers(DialectRegistry &registry) {
  registry.insert<arith::ArithDialect, cf::ControlFlowDialect,
                  memref::MemRefDialect, scf::SCFDialect>();
}

namespace {
struct PrintSequences : PrintPass<PrintSequences> {
  static constexpr StringLiteral argument = "berth-print-sequences";
  static constexpr StringLiteral description =
      "Print where each sequence and each of its elements lies, and why";

  void getDependentDialects(DialectRegistry &registry) const override {
    insertDialectsOfContainers(registry);
  }

  LogicalResult print(ModuleOp module, raw_ostream &out) {
    if (failed(requireBufferized(module)))
      return failure();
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
  static constexpr StringLiteral argument = "berth-print-tapes";
  static constexpr StringLiteral description =
      "Print what becomes of each tape, and which loops can get checkpoints";

  void getDependentDialects(DialectRegistry &registry) const override {
    insertDialectsOfContainers(registry);
  }

  LogicalResult print(ModuleOp module, raw_ostream &out) {
    if (failed(requireBufferized(module)))
      return failure();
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
