#include "Driver/Diagnostics.h"

#include "Support/Printable.h"
#include "mlir/Bytecode/BytecodeReader.h"

using namespace mlir;
using namespace berth;

/// How much of a line an excerpt has before the caret. It has twice that after.
constexpr size_t excerptMargin = 70;

const llvm::MemoryBuffer &berth::inputBuffer(const llvm::SourceMgr &sources) {
  return *sources.getMemoryBuffer(sources.getMainFileID());
}

Location berth::inputLocation(MLIRContext *context,
                              const llvm::SourceMgr &sources) {
  return FileLineColLoc::get(context,
                             inputBuffer(sources).getBufferIdentifier(), 0, 0);
}

std::optional<StringRef> berth::sourceLineOf(FileLineColRange place,
                                             llvm::SourceMgr &sources) {
  if (!sources.getNumBuffers() || !place.getStartLine())
    return std::nullopt;
  const llvm::MemoryBuffer &input = inputBuffer(sources);
  if (input.getBufferIdentifier() != place.getFilename() || isBytecode(input))
    return std::nullopt;
  SMLoc start = sources.FindLocForLineAndColumn(sources.getMainFileID(),
                                                place.getStartLine(), 1);
  if (!start.isValid())
    return std::nullopt;
  return StringRef(start.getPointer(),
                   input.getBufferEnd() - start.getPointer())
      .take_until([](char letter) { return letter == '\n' || letter == '\r'; });
}

/// `column` counts from 0.
static SourceExcerpt excerptAround(StringRef line, size_t column) {
  size_t begin = column > excerptMargin ? column - excerptMargin : 0;
  size_t end = column + 2 * excerptMargin;
  std::string before =
      (begin ? "..." : "") + printable(line.slice(begin, column));
  return {before + printable(line.slice(column, end)) +
              (line.size() > end ? "..." : ""),
          before.size()};
}

CompilerDiagnostic berth::locateMessage(CompilerSeverity severity,
                                        std::string message, Location location,
                                        llvm::SourceMgr &sources) {
  CompilerDiagnostic located{severity, std::move(message)};
  auto place = location->findInstanceOf<FileLineColRange>();
  if (!place)
    return located;
  located.file = place.getFilename().str();
  located.line = place.getStartLine();
  located.column = place.getStartColumn();
  if (std::optional<StringRef> line = sourceLineOf(place, sources))
    located.excerpt = excerptAround(*line, std::max(located.column, 1U) - 1);
  return located;
}

static CompilerSeverity severityOf(Diagnostic &diagnostic) {
  switch (diagnostic.getSeverity()) {
  case DiagnosticSeverity::Error:
    return CompilerSeverity::Error;
  case DiagnosticSeverity::Warning:
    return CompilerSeverity::Warning;
  case DiagnosticSeverity::Remark:
    return CompilerSeverity::Remark;
  case DiagnosticSeverity::Note:
    return CompilerSeverity::Note;
  }
  llvm_unreachable("every severity has a case");
}

bool berth::isImportersDialect(StringRef name) {
  return name == "torch" || name == "torch_c" || name == "onnx";
}

CompilerDiagnostic berth::importingAdvice(std::string message) {
  return {.severity = CompilerSeverity::Note,
          .message = std::move(message),
          .manualPage = "importing.md"};
}

/// A note that says what to do about an error, if it is a common one.
static std::optional<CompilerDiagnostic> adviceFor(StringRef message) {
  // With --allow-unregistered-dialect, such an op gets as far as the passes.
  if (message.starts_with("'") && message.contains("cannot be bufferized") &&
      isImportersDialect(message.drop_front().split('.').first))
    return importingAdvice("lower this dialect to linalg first");
  if (message.contains("unregistered dialect") ||
      (message.starts_with("Dialect `") && message.contains("not found")))
    return CompilerDiagnostic{
        CompilerSeverity::Note,
        "lower this dialect to upstream ones first, or print the program "
        "with --mlir-print-op-generic and pass --allow-unregistered-dialect"};
  if (message.starts_with("custom op") && message.contains("is unknown"))
    return CompilerDiagnostic{CompilerSeverity::Note,
                              "Berth reads MLIR 22; check the op's name"};
  return std::nullopt;
}

CompilerDiagnostic berth::describeDiagnostic(Diagnostic &diagnostic,
                                             llvm::SourceMgr &sources) {
  auto locate = [&](Diagnostic &said) {
    return locateMessage(severityOf(said), said.str(), said.getLocation(),
                         sources);
  };
  CompilerDiagnostic described = locate(diagnostic);
  if (std::optional<CompilerDiagnostic> advice = adviceFor(described.message))
    described.notes.push_back(std::move(*advice));
  else
    for (Diagnostic &note : diagnostic.getNotes())
      described.notes.push_back(locate(note));
  return described;
}
