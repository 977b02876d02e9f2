#include "Driver/Diagnostics.h"

#include "Report/Text.h"
#include "Terminal/Installation.h"
#include "Terminal/Label.h"
#include "mlir/Bytecode/BytecodeReader.h"

using namespace mlir;
using namespace berth;

constexpr size_t maxMessage = 600;
/// How much of a line is shown on each side of the caret.
constexpr size_t margin = 70;

Location berth::fileLocation(MLIRContext *context, StringRef path) {
  return FileLineColLoc::get(context, path, 0, 0);
}

StringRef berth::sourceLine(FileLineColRange place, llvm::SourceMgr &sources) {
  if (!sources.getNumBuffers() || !place.getStartLine())
    return {};
  const llvm::MemoryBuffer *buffer = sources.getMemoryBuffer(1);
  if (buffer->getBufferIdentifier() != place.getFilename() ||
      isBytecode(*buffer))
    return {};
  SMLoc start = sources.FindLocForLineAndColumn(1, place.getStartLine(), 1);
  if (!start.isValid())
    return {};
  return StringRef(start.getPointer(),
                   buffer->getBufferEnd() - start.getPointer())
      .take_until([](char c) { return c == '\n' || c == '\r'; });
}

static void printSourceLine(FileLineColRange place, llvm::SourceMgr &sources) {
  StringRef line = sourceLine(place, sources);
  if (!line.data())
    return;
  size_t column = std::max(place.getStartColumn(), 1U) - 1;
  size_t first = column > margin ? column - margin : 0;
  std::string before = printable(line.slice(first, column));
  llvm::errs() << (first ? "..." : "") << before
               << printable(line.substr(column, 2 * margin))
               << (line.size() > column + 2 * margin ? "...\n" : "\n");
  llvm::errs().indent(before.size() + (first ? 3 : 0)) << "^\n";
}

static terminal::Severity severityOf(DiagnosticSeverity severity) {
  switch (severity) {
  case DiagnosticSeverity::Error:
    return terminal::Severity::Error;
  case DiagnosticSeverity::Warning:
    return terminal::Severity::Warning;
  case DiagnosticSeverity::Remark:
    return terminal::Severity::Remark;
  case DiagnosticSeverity::Note:
    break;
  }
  return terminal::Severity::Note;
}

void berth::printMessage(Location location, DiagnosticSeverity severity,
                         StringRef message, llvm::SourceMgr &sources) {
  auto place = location->findInstanceOf<FileLineColRange>();
  std::string prefix = "berth";
  if (place)
    prefix = printable(place.getStartLine() ? locationText(location)
                                            : place.getFilename().str());
  llvm::errs() << terminal::label(severityOf(severity), prefix)
               << printable(message.take_front(maxMessage))
               << (message.size() > maxMessage ? "...\n" : "\n");
  if (place)
    printSourceLine(place, sources);
}

bool berth::isImportersDialect(StringRef name) {
  return name == "torch" || name == "torch_c" || name == "onnx";
}

static std::string adviceFor(StringRef message) {
  // With --allow-unregistered-dialect, such an op gets as far as the passes.
  if (message.starts_with("'") && message.contains("cannot be bufferized") &&
      isImportersDialect(message.drop_front().split('.').first))
    return "lower this dialect to linalg first; see " +
           terminal::manualPage("importing.md");
  if (message.contains("unregistered dialect") ||
      (message.starts_with("Dialect `") && message.contains("not found")))
    return "lower this dialect to upstream ones first, or print the program "
           "with --mlir-print-op-generic and pass --allow-unregistered-dialect";
  if (message.starts_with("custom op") && message.contains("is unknown"))
    return "Berth reads MLIR 22; check the op's name";
  return "";
}

void berth::printDiagnostic(Diagnostic &diagnostic, llvm::SourceMgr &sources) {
  std::string message = diagnostic.str();
  printMessage(diagnostic.getLocation(), diagnostic.getSeverity(), message,
               sources);
  if (std::string advice = adviceFor(message); !advice.empty()) {
    llvm::errs() << terminal::label(terminal::Severity::Note) << advice << "\n";
    return;
  }
  for (Diagnostic &note : diagnostic.getNotes())
    printMessage(note.getLocation(), note.getSeverity(), note.str(), sources);
}
