#include "Driver/Workbench.h"

#include "Conversion/Tosa/Tosa.h"
#include "Driver/Diagnostics.h"
#include "Driver/Unreadable.h"
#include "Transforms/Boundary/ByteOrderMark.h"
#include "Transforms/Boundary/Entry.h"
#include "Transforms/Boundary/InputLimits.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/Verifier.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"

using namespace mlir;
using namespace berth;

Workbench::Workbench(const Request &request)
    : request(request), files(&context),
      sources(std::make_shared<llvm::SourceMgr>()) {
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registerDialects(registry);
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  context.appendDialectRegistry(registry);
  context.allowUnregisteredDialects(request.allowUnregistered);
  context.printOpOnDiagnostic(false);
  context.getDiagEngine().registerHandler([this](Diagnostic &diagnostic) {
    printDiagnostic(diagnostic, *sources);
  });
}

Location Workbench::location() {
  return fileLocation(&context,
                      request.program == "-" ? "<stdin>" : request.program);
}

InFlightDiagnostic Workbench::error() { return emitError(location()); }

LogicalResult Workbench::read() {
  // The weights in bytecode are used where they lie, so they must be aligned.
  llvm::Align page(4096);
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(
      request.program, /*IsText=*/false, /*RequiresNullTerminator=*/true, page);
  if (!file)
    return error() << "cannot read this file: " << file.getError().message()
                   << "; check the path";
  std::unique_ptr<llvm::MemoryBuffer> buffer =
      dropByteOrderMark(std::move(*file));
  if (isBytecode(*buffer) && !isAddrAligned(page, buffer->getBufferStart())) {
    auto copy = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
        buffer->getBufferSize(), buffer->getBufferIdentifier(), page);
    if (!copy)
      return error() << "out of memory";
    llvm::copy(buffer->getBuffer(), copy->getBufferStart());
    buffer = std::move(copy);
  }
  sources->AddNewSourceBuffer(std::move(buffer), SMLoc());
  return success(succeeded(checkBrackets(&context, *sources)) &&
                 succeeded(parse()));
}

LogicalResult Workbench::parse() {
  std::vector<Diagnostic> said;
  auto succeeds = [&](function_ref<LogicalResult()> step) {
    bool isDone = [&] {
      ScopedDiagnosticHandler holder(&context, [&](Diagnostic &diagnostic) {
        said.push_back(std::move(diagnostic));
      });
      return succeeded(step());
    }();
    if (!isDone)
      explainUnreadable(location(), said, *sources);
    return isDone;
  };

  program = ModuleOp::create(location());
  Block *body = program->getBody();
  // The verifier may take quadratic time, so the limits come first.
  if (!succeeds([&] {
        return parseSourceFile(
            sources, body, ParserConfig(&context, /*verifyAfterParse=*/false));
      }))
    return failure();
  if (body->empty())
    return error()
           << "this file holds no program; give MLIR as text or bytecode";
  if (auto only = dyn_cast<ModuleOp>(body->front());
      only && llvm::hasSingleElement(*body)) {
    only->remove();
    program = only;
  }
  if (failed(checkLimits(*program)))
    return failure();
  foldTosaParameters(*program);
  if (!succeeds([&] { return verify(*program); }))
    return failure();
  for (Diagnostic &diagnostic : said)
    printDiagnostic(diagnostic, *sources);
  return success();
}

FailureOr<FunctionOpInterface> Workbench::findEntry(bool required) {
  return berth::findEntry(module(), request.compile.entry, required,
                          location());
}

LogicalResult Workbench::runPasses(ModuleOp module, Passes passes) {
  PassManager manager(&context);
  // A pass may crash on invalid IR, or turn it into valid IR that is wrong.
  manager.enableVerifier();
  passes(manager);
  return manager.run(module);
}

FailureOr<Translation> Workbench::lower(ModuleOp module,
                                        function_ref<void(ModuleOp)> amend) {
  // Some exporters wrap their module in another.
  while (llvm::hasSingleElement(*module.getBody()) &&
         isa<ModuleOp>(module.getBody()->front()))
    module = cast<ModuleOp>(module.getBody()->front());
  if (failed(runPasses(module, buildLowerToLLVMPipeline)))
    return failure();
  if (amend) {
    amend(module);
    if (failed(verify(module)))
      return failure();
  }
  return translate(module);
}
