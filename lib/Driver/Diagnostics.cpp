#include "Driver/Diagnostics.h"

#include "Report/Text.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace berth;

constexpr size_t maxMessage = 600;
/// How much of a line is shown on each side of the caret.
constexpr size_t margin = 70;

Location berth::fileLocation(MLIRContext *context, StringRef path) {
  return FileLineColLoc::get(context, path, 0, 0);
}

static void printSourceLine(FileLineColRange place, llvm::SourceMgr &sources) {
  if (!sources.getNumBuffers() || !place.getStartLine())
    return;
  const llvm::MemoryBuffer *buffer = sources.getMemoryBuffer(1);
  if (buffer->getBufferIdentifier() != place.getFilename() ||
      isBytecode(*buffer))
    return;
  SMLoc start = sources.FindLocForLineAndColumn(1, place.getStartLine(), 1);
  if (!start.isValid())
    return;
  StringRef line(start.getPointer(),
                 buffer->getBufferEnd() - start.getPointer());
  size_t column = std::max(place.getStartColumn(), 1U) - 1;
  size_t first = column > margin ? column - margin : 0;
  line = line.take_until([](char c) { return c == '\n' || c == '\r'; });
  std::string before = printable(line.slice(first, column));
  llvm::errs() << (first ? "..." : "") << before
               << printable(line.substr(column, 2 * margin))
               << (line.size() > column + 2 * margin ? "...\n" : "\n");
  llvm::errs().indent(before.size() + (first ? 3 : 0)) << "^\n";
}

static void print(Location location, DiagnosticSeverity severity,
                  StringRef message, llvm::SourceMgr &sources) {
  auto place = location->findInstanceOf<FileLineColRange>();
  std::string prefix = "berth";
  if (place)
    prefix = printable(place.getStartLine() ? locationText(location)
                                            : place.getFilename().str());
  using llvm::WithColor;
  llvm::raw_ostream &out = llvm::errs();
  switch (severity) {
  case DiagnosticSeverity::Error:
    WithColor::error(out, prefix);
    break;
  case DiagnosticSeverity::Warning:
    WithColor::warning(out, prefix);
    break;
  case DiagnosticSeverity::Remark:
    WithColor::remark(out, prefix);
    break;
  case DiagnosticSeverity::Note:
    WithColor::note(out, prefix);
    break;
  }
  out << printable(message.take_front(maxMessage))
      << (message.size() > maxMessage ? "...\n" : "\n");
  if (place)
    printSourceLine(place, sources);
}

static StringRef adviceFor(StringRef message) {
  if (message.contains("unregistered dialect") ||
      (message.starts_with("Dialect `") && message.contains("not found")))
    return "lower this dialect to upstream ones first, or print the program "
           "with --mlir-print-op-generic and pass --allow-unregistered-dialect";
  if (message.starts_with("custom op") && message.contains("is unknown"))
    return "Berth reads MLIR 22; check the op's name, and the version of the "
           "tool that wrote it";
  if (message.starts_with("failed to legalize operation 'tosa."))
    return "MLIR 22 cannot lower this form of the op to linalg; decompose it, "
           "or give its operands static shapes";
  return "";
}

void berth::printDiagnostic(Diagnostic &diagnostic, llvm::SourceMgr &sources) {
  std::string message = diagnostic.str();
  print(diagnostic.getLocation(), diagnostic.getSeverity(), message, sources);
  if (StringRef advice = adviceFor(message); !advice.empty()) {
    llvm::WithColor::note(llvm::errs(), "berth") << advice << "\n";
    return;
  }
  for (Diagnostic &note : diagnostic.getNotes())
    print(note.getLocation(), note.getSeverity(), note.str(), sources);
}
