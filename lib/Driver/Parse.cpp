#include "Driver/Parse.h"

#include "Conversion/Tosa/Tosa.h"
#include "Driver/BracketDepth.h"
#include "Driver/ByteOrderMark.h"
#include "Driver/Diagnostics.h"
#include "Driver/ParseFailure.h"
#include "Transforms/Boundary/InputLimits.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;
using namespace berth;

/// The bytes of `input` as the parser needs them: text in UTF-8 with a zero
/// after it, or aligned bytecode. They are copied only if they are not.
static std::unique_ptr<llvm::MemoryBuffer>
bufferOf(const CompilerInput &input) {
  std::unique_ptr<llvm::MemoryBuffer> buffer =
      dropByteOrderMark(llvm::MemoryBuffer::getMemBuffer(
          input.bytes, input.name, /*RequiresNullTerminator=*/false));
  llvm::Align alignment(CompilerInput::bytecodeAlignment);
  bool isConverted = buffer->getBufferStart() != input.bytes.data();
  if (isBytecode(*buffer) ? isAddrAligned(alignment, buffer->getBufferStart())
                          : isConverted || input.isNullTerminated)
    return buffer;
  auto copy = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
      buffer->getBufferSize(), input.name, alignment);
  if (!copy)
    llvm::report_bad_alloc_error("no room for a copy of the input");
  llvm::copy(buffer->getBuffer(), copy->getBufferStart());
  return copy;
}

/// The module that is all that `outer` holds, or else `outer`.
static OwningOpRef<ModuleOp> unwrapModule(OwningOpRef<ModuleOp> outer) {
  Block *body = outer->getBody();
  auto only = dyn_cast<ModuleOp>(body->front());
  if (!only || !llvm::hasSingleElement(*body))
    return outer;
  only->remove();
  return only;
}

OwningOpRef<ModuleOp>
berth::parseProgram(const CompilerInput &input,
                    const std::shared_ptr<llvm::SourceMgr> &sources,
                    MLIRContext *context,
                    function_ref<void(const CompilerDiagnostic &)> report) {
  assert(!sources->getNumBuffers() && "an instance reads one program");
  sources->AddNewSourceBuffer(bufferOf(input), SMLoc());
  if (failed(checkBracketDepth(context, *sources)))
    return nullptr;

  // Upstream's diagnostics wait until it is known whether they say enough.
  std::vector<Diagnostic> held;
  auto runUpstream = [&](function_ref<LogicalResult()> step) {
    ScopedDiagnosticHandler handler(context, [&](Diagnostic &diagnostic) {
      held.push_back(std::move(diagnostic));
    });
    LogicalResult result = step();
    if (failed(result))
      llvm::for_each(explainParseFailure(context, held, *sources), report);
    return result;
  };

  Location file = inputLocation(context, *sources);
  OwningOpRef<ModuleOp> program = ModuleOp::create(file);
  // The verifier may take quadratic time, so it runs after `checkLimits`.
  ParserConfig config(context, /*verifyAfterParse=*/false);
  if (failed(runUpstream([&] {
        return parseSourceFile(sources, program->getBody(), config);
      })))
    return nullptr;
  if (program->getBody()->empty()) {
    emitError(file,
              "this file holds no program; give MLIR as text or bytecode");
    return nullptr;
  }
  program = unwrapModule(std::move(program));
  if (failed(checkLimits(*program)))
    return nullptr;
  foldTosaParameters(*program);
  if (failed(runUpstream([&] { return verify(*program); })))
    return nullptr;
  for (Diagnostic &diagnostic : held)
    report(describeDiagnostic(diagnostic, *sources));
  return program;
}
