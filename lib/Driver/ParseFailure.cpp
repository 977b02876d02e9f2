#include "Driver/ParseFailure.h"

#include "Driver/Diagnostics.h"
#include "Driver/FileFormats.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace berth;

/// The dialect that the parser did not know, or empty for none.
static std::string missingDialectOf(Diagnostic &error,
                                    llvm::SourceMgr &sources) {
  std::string text = error.str();
  // For an op in generic form, only the source has the name, just before the
  // error.
  if (StringRef(text).starts_with(
          "operation being parsed with an unregistered"))
    if (auto place = dyn_cast<FileLineColLoc>(error.getLocation()))
      text = sourceLineOf(place, sources)
                 .value_or("")
                 .take_front(place.getColumn() - 1)
                 .take_back(256);
  for (StringRef pattern :
       {"^Dialect `([^']+)' not found", "^dialect '([^']+)' is unknown",
        "^`?[!#]\"?([a-z_]+).* created with unregistered dialect",
        "\"([a-z_]+)\\.[^\"]*\" *$"})
    if (SmallVector<StringRef> found; llvm::Regex(pattern).match(text, &found))
      return found[1].str();
  return "";
}

/// Whether a newer MLIR could have written text that gets this error. Text does
/// not say which MLIR wrote it, and any form may change from one to the next.
/// But none writes a program whose names do not match up.
static bool mayBeNewerText(StringRef message) {
  return !message.contains("SSA value") && !message.contains("redefinition") &&
         !message.contains("undefined");
}

/// Returns an error if the input is a model of another tool, or bytecode of a
/// newer MLIR. `error` is the parser's first, or null.
static std::optional<CompilerDiagnostic>
explainByFormat(MLIRContext *context, Diagnostic *error,
                llvm::SourceMgr &sources) {
  const llvm::MemoryBuffer &input = inputBuffer(sources);
  bool bytecode = isBytecode(input);
  std::string cause = bytecode ? describeNewerBytecode(input.getBuffer())
                               : describeForeignModel(input);
  if (cause.empty())
    return std::nullopt;
  CompilerDiagnostic explanation = locateMessage(
      CompilerSeverity::Error, cause, inputLocation(context, sources), sources);
  // Of a model's bytes, the parser has nothing useful to say.
  if (error && (bytecode || looksLikeText(input.getBuffer())))
    explanation.notes.push_back(locateMessage(
        CompilerSeverity::Note, error->str(), error->getLocation(), sources));
  explanation.notes.push_back(
      importingAdvice(bytecode ? "write it as text, or with an older tool"
                               : "convert it to MLIR first"));
  return explanation;
}

std::vector<CompilerDiagnostic>
berth::explainParseFailure(MLIRContext *context,
                           MutableArrayRef<Diagnostic> said,
                           llvm::SourceMgr &sources) {
  Diagnostic *error = llvm::find_if(said, [](Diagnostic &diagnostic) {
    return diagnostic.getSeverity() == DiagnosticSeverity::Error;
  });
  if (error == said.end())
    error = nullptr;

  std::string dialect = error ? missingDialectOf(*error, sources) : "";
  if (isImportersDialect(dialect)) {
    CompilerDiagnostic explanation =
        locateMessage(CompilerSeverity::Error,
                      "this program is in the '" + dialect +
                          "' dialect, and Berth reads upstream ones",
                      error->getLocation(), sources);
    explanation.notes.push_back(importingAdvice("lower it to linalg first"));
    return {explanation};
  }
  if (auto explanation = explainByFormat(context, error, sources))
    return {*explanation};

  std::vector<CompilerDiagnostic> described;
  for (Diagnostic &diagnostic : said)
    described.push_back(describeDiagnostic(diagnostic, sources));
  const llvm::MemoryBuffer &input = inputBuffer(sources);
  bool isText = !isBytecode(input) && looksLikeText(input.getBuffer());
  if (error && isText && dialect.empty() && mayBeNewerText(error->str()))
    described.back().notes.push_back(importingAdvice(
        "if a tool wrote this file, it may follow an MLIR newer than " +
        std::to_string(LLVM_VERSION_MAJOR)));
  return described;
}
