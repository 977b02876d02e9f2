// The implementation of berth/Compiler.h.

#include "Driver/CompiledProgram.h"
#include "Driver/CompilerInstance.h"
#include "Driver/Settings.h"
#include "berth/Compiler.h"
#include "llvm/Support/thread.h"

#include <sstream>

using namespace mlir;
using namespace berth;

struct berth::CompilationState {
  explicit CompilationState(unsigned stackBytes) : stackBytes(stackBytes) {}

  ~CompilationState() {
    runOnStack([&] {
      program.reset();
      instance.reset();
    });
  }

  /// Calls `work` on the stack that the request asked for. Parsing, passes,
  /// printing and destruction all recurse over the program.
  void runOnStack(function_ref<void()> work) const {
    if (stackBytes)
      llvm::thread(std::optional(stackBytes), work).join();
    else
      work();
  }

  unsigned stackBytes;
  CompileStatus status = CompileStatus::WrongOptions;
  std::vector<CompilerDiagnostic> diagnostics;
  /// The observer's callback, until `compile` returns.
  std::function<void(const CompilerDiagnostic &)> onDiagnostic;
  std::optional<CompilerInstance> instance;
  std::optional<CompiledProgram> program;
};

Compilation::Compilation(std::unique_ptr<CompilationState> state)
    : state(std::move(state)) {}
Compilation::Compilation(Compilation &&) noexcept = default;
Compilation &Compilation::operator=(Compilation &&) noexcept = default;
Compilation::~Compilation() = default;

CompileStatus Compilation::status() const { return state->status; }

const std::vector<CompilerDiagnostic> &Compilation::diagnostics() const {
  return state->diagnostics;
}

bool Compilation::write(CompilerOutput output, std::ostream &out) {
  if (state->status != CompileStatus::Done ||
      !state->instance->settings().wants(output))
    return false;
  state->runOnStack([&] { state->program->write(output, out); });
  return true;
}

std::string Compilation::bytesOf(CompilerOutput output) {
  std::ostringstream out;
  write(output, out);
  return std::move(out).str();
}

/// Fills in `settings`, or returns what is wrong with `request`.
static std::optional<std::string> readRequest(const CompileRequest &request,
                                              DriverSettings &settings) {
  OptionTable table{planningOptions(settings)};
  table.add(linkingOptions(settings));
  table.add(instanceOptions(settings));
  std::vector<std::string> strays;
  if (std::optional<std::string> error =
          parseOptions(table, request.flags, strays))
    return error;
  if (!strays.empty())
    return "'" + strays.front() + "' is no option";
  settings.outputs = request.outputs;
  return resolveSettings(settings);
}

Compilation berth::compile(const CompilerInput &input,
                           const CompileRequest &request,
                           const CompileObserver &observer) {
  auto state = std::make_unique<CompilationState>(request.stackBytes);
  state->onDiagnostic = observer.onDiagnostic;
  CompileObserver recording = observer;
  recording.onDiagnostic = [&kept = *state](const CompilerDiagnostic &said) {
    kept.diagnostics.push_back(said);
    if (kept.onDiagnostic)
      kept.onDiagnostic(said);
  };

  state->runOnStack([&] {
    DriverSettings settings;
    if (std::optional<std::string> error = readRequest(request, settings))
      return recording.onDiagnostic({CompilerSeverity::Error, *error});
    CompilerInstance &instance =
        state->instance.emplace(std::move(settings), recording);
    state->status = failed(instance.read(input))
                        ? CompileStatus::BadInput
                        : state->program.emplace(instance).build();
    instance.printTimes();
  });
  state->onDiagnostic = nullptr;
  return Compilation(std::move(state));
}
