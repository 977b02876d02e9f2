#include "Arguments.h"

#include "DebugTypes.h"
#include "Terminal/Paths.h"
#include "llvm/Support/Process.h"

using namespace berth;
using terminal::CommandSyntax;
using terminal::ExitStatus;

constexpr const char *compilePurpose =
    R"(Plans the memory of an MLIR program, as text or bytecode, and checks the plan.
IN may be '-'. The summary goes to standard error.
)";

constexpr const char *compileExamples = R"(Examples:
  berth compile net.mlir -o planned.mlir --report plan.html
  berth compile net.mlir --budget 256KiB -o planned.mlir --json plan.json
  berth compile net.mlir --workspace arg --results arg --emit llvm -o net.ll
  berth compile net.mlir --emit obj -o net.o --header net.h \
      --target thumbv7em-none-eabihf --cpu cortex-m4
)";

constexpr const char *runPurpose =
    R"(Compiles a program, unless it is planned already, and calls its entry function.
Without --input, the inputs are seeded.
)";

constexpr const char *runExamples = R"(Examples:
  berth run net.mlir --input x.npy --output y.npy
  berth run net.mlir -Oz --fake-weights --check
)";

namespace {
/// The values of the options that say what to write, and where.
struct OutputChoices {
  CompilerOutput emit = CompilerOutput::Mlir;
  std::string program, json, csv, curve, report, header;
};
} // namespace

static std::vector<CommandOption> outputOptions(OutputChoices &choices) {
  auto setEmit = [&choices](std::string_view value) {
    choices.emit = value == "llvm"  ? CompilerOutput::LlvmIr
                   : value == "obj" ? CompilerOutput::Object
                                    : CompilerOutput::Mlir;
    return choices.emit != CompilerOutput::Mlir || value == "mlir";
  };
  return {textOption(
              "-o", "FILE",
              "write the planned program; as bytecode if FILE ends in .mlirbc",
              choices.program),
          {"--emit", "mlir|llvm|obj", "what to write (mlir)", setEmit},
          textOption("--report", "FILE.html", "draw the plan, as one web page",
                     choices.report),
          textOption("--json", "FILE",
                     "write the entry function's plan as JSON", choices.json),
          textOption("--csv", "FILE",
                     "write its arena's packing problem, for 'berth solve'",
                     choices.csv),
          textOption("--curve", "FILE",
                     "write the arenas that more work would buy, as CSV",
                     choices.curve)};
}

static CommandOption debugOnlyOption() {
  return {"--debug-only", "TYPE,...",
          "trace these decisions, such as berth-tile,berth-place",
          [](std::string_view list) {
            enableDebugTypes(list);
            return true;
          }};
}

/// Returns `options`, which now also tell `observe` of each value they take.
static std::vector<CommandOption> observed(
    std::vector<CommandOption> options,
    const std::function<void(const std::string &name, std::string_view value)>
        &observe) {
  for (CommandOption &option : options)
    option.apply = [observe, plain = option](std::string_view value) {
      observe(plain.name, plain.valueForm.empty() ? "" : value);
      return plain.apply(value);
    };
  return options;
}

static CommandSyntax compileSyntax(CompileArguments &arguments,
                                   OutputChoices &choices) {
  auto keepFlag = [&arguments](const std::string &name,
                               std::string_view value) {
    arguments.flags.push_back(value.empty() ? name
                                            : name + "=" + std::string(value));
  };
  OptionTable table{outputOptions(choices)};
  table.add(
      {textOption("--header", "FILE.h",
                  "write a C header for the entry function", choices.header)});
  for (auto *optionsFor : {planningOptions, linkingOptions, instanceOptions})
    table.add(observed(optionsFor(arguments.settings), keepFlag));
  table.add({debugOnlyOption()});
  return {"compile", "IN [-o OUT] [OPTION]...", compilePurpose, compileExamples,
          std::move(table)};
}

static CommandSyntax runSyntax(RunArguments &arguments,
                               OutputChoices &choices) {
  auto notePlanning = [&arguments](const std::string &name, std::string_view) {
    arguments.asksForPlan |= name != "--entry";
  };
  OptionTable table{
      {listOption("--input", "X.npy", "the next argument",
                  arguments.inputArrays),
       listOption("--output", "Y.npy",
                  "the next result; with no results, the next memref argument",
                  arguments.outputArrays),
       switchOption("--fake-weights", "give elided weights seeded values",
                    arguments.fakesWeights),
       switchOption(
           "--check",
           "poison dead buffers, and compare with the unplanned program",
           arguments.checks)}};
  table.add(observed(outputOptions(choices), notePlanning));
  table.add(observed(planningOptions(arguments.settings), notePlanning));
  table.add(instanceOptions(arguments.settings));
  table.add({debugOnlyOption()});
  return {"run", "IN [--input X.npy]... [--output Y.npy]... [OPTION]...",
          runPurpose, runExamples, std::move(table)};
}

/// Names the command that has the option `name`, for the other one to refuse
/// it.
static std::string findOtherCommand(std::string_view name) {
  RunArguments unused;
  OutputChoices unusedChoices;
  for (const CommandSyntax &syntax :
       {compileSyntax(unused, unusedChoices), runSyntax(unused, unusedChoices)})
    if (syntax.table.find(name))
      return " (it is for 'berth " + syntax.name + "')";
  return "";
}

/// Sets the outputs of `arguments` and resolves its settings. `files` has those
/// that the command uses besides. Returns a message if the usage is wrong.
static std::optional<std::string> resolveOutputs(OutputChoices choices,
                                                 terminal::FileUse files,
                                                 CompileArguments &arguments) {
  using enum CompilerOutput;
  if (choices.program.empty() && choices.emit != Mlir)
    return "'--emit' needs '-o' here";
  if (choices.emit == Object && choices.program == "-" &&
      llvm::sys::Process::StandardOutIsDisplayed())
    return "an object is not for a terminal: give '-o'";
  files.mayRewrite = choices.emit == Mlir;
  if (choices.emit == Mlir && choices.program.ends_with(".mlirbc"))
    choices.emit = Bytecode;

  arguments.outputs = {
      {Json, choices.json},     {Csv, choices.csv},
      {Html, choices.report},   {Curve, choices.curve},
      {Header, choices.header}, {choices.emit, choices.program}};
  std::erase_if(arguments.outputs,
                [](const OutputPath &file) { return file.path.empty(); });
  for (const OutputPath &file : arguments.outputs)
    arguments.settings.outputs.insert(file.output);
  if (std::optional<std::string> error = resolveSettings(arguments.settings))
    return error;

  files.inputs.insert(files.inputs.begin(), arguments.input);
  files.outputs.insert(files.outputs.begin(),
                       {choices.program, choices.json, choices.csv,
                        choices.curve, choices.report, choices.header});
  return terminal::findClash(files);
}

std::optional<ExitStatus>
berth::parseCompileArguments(std::span<const std::string> words,
                             CompileArguments &arguments) {
  OutputChoices choices;
  choices.program = "-";
  CommandSyntax syntax = compileSyntax(arguments, choices);
  syntax.table.explainUnknown = findOtherCommand;
  if (auto status = parseCommandLine(std::move(syntax), words, arguments.input))
    return status;
  if (auto error = resolveOutputs(std::move(choices), {}, arguments))
    return terminal::reportWrongUsage("compile", *error);
  return std::nullopt;
}

std::optional<ExitStatus>
berth::parseRunArguments(std::span<const std::string> words,
                         RunArguments &arguments) {
  OutputChoices choices;
  CommandSyntax syntax = runSyntax(arguments, choices);
  syntax.table.explainUnknown = findOtherCommand;
  if (auto status = parseCommandLine(std::move(syntax), words, arguments.input))
    return status;
  arguments.settings.willRun = true;
  terminal::FileUse arrays{.inputs = arguments.inputArrays,
                           .outputs = arguments.outputArrays,
                           .prints = true};
  if (auto error =
          resolveOutputs(std::move(choices), std::move(arrays), arguments))
    return terminal::reportWrongUsage("run", *error);
  return std::nullopt;
}
