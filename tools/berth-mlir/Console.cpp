#include "Console.h"

#include "Support/Quantities.h"
#include "Terminal/Installation.h"
#include "Terminal/Messages.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/raw_ostream.h"

#include <chrono>
#include <iostream>

using namespace berth;

/// A message may quote an attribute with megabytes of weights.
constexpr size_t maxMessageBytes = 600;

static terminal::MessageKind messageKindOf(CompilerSeverity severity) {
  switch (severity) {
  case CompilerSeverity::Error:
    return terminal::MessageKind::Error;
  case CompilerSeverity::Warning:
    return terminal::MessageKind::Warning;
  case CompilerSeverity::Remark:
    return terminal::MessageKind::Remark;
  case CompilerSeverity::Note:
    return terminal::MessageKind::Note;
  }
  llvm_unreachable("every severity has a case");
}

static std::string placeOf(const CompilerDiagnostic &diagnostic) {
  if (diagnostic.line)
    return diagnostic.file + ":" + std::to_string(diagnostic.line) + ":" +
           std::to_string(diagnostic.column);
  return diagnostic.file.empty() ? "berth" : diagnostic.file;
}

static void printDiagnostic(const CompilerDiagnostic &diagnostic) {
  std::string text = diagnostic.message.substr(0, maxMessageBytes);
  if (text.size() < diagnostic.message.size())
    text += "...";
  if (!diagnostic.manualPage.empty())
    text += "; see " + terminal::manualPage(diagnostic.manualPage);
  printMessage(messageKindOf(diagnostic.severity), text, placeOf(diagnostic));
  if (const std::optional<SourceExcerpt> &excerpt = diagnostic.excerpt)
    llvm::errs() << excerpt->text + "\n" + std::string(excerpt->caret, ' ') +
                        "^\n";
  for (const CompilerDiagnostic &note : diagnostic.notes)
    printDiagnostic(note);
}

namespace {
/// Says how far a long search has come. It is silent at first, and then writes
/// a line now and then.
class ProgressPrinter {
public:
  void operator()(int64_t maxLoad) {
    using std::chrono::seconds;
    auto now = std::chrono::steady_clock::now();
    if (now - last < seconds(llvm::errs().is_displayed() ? 1 : 5))
      return;
    last = now;
    llvm::errs() << "berth: searching for "
                 << std::chrono::duration_cast<seconds>(now - start).count()
                 << " s; max load " << sizeText(maxLoad) << " so far\n";
  }

private:
  std::chrono::steady_clock::time_point start =
                                            std::chrono::steady_clock::now(),
                                        last = start;
};
} // namespace

CompileObserver berth::consoleObserver() {
  return {printDiagnostic, ProgressPrinter(), &std::cerr};
}

terminal::ExitStatus berth::exitStatusOf(CompileStatus status) {
  switch (status) {
  case CompileStatus::Done:
    return terminal::ExitStatus::Done;
  case CompileStatus::BadInput:
    return terminal::ExitStatus::BadInput;
  case CompileStatus::WrongOptions:
    return terminal::ExitStatus::WrongUsage;
  case CompileStatus::DoesNotFit:
    return terminal::ExitStatus::DoesNotFit;
  }
  llvm_unreachable("every status has a case");
}
