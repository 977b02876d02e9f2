// LLVM's own parser keeps its options in one global table, which libLLVM fills
// with thousands; so the few of ours are in a table here.

#include "Driver/Request.h"

#include "Compiler/Flags.h"
#include "Driver/Output.h"
#include "Terminal/Paths.h"
#include "Terminal/Suggestion.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace berth;

namespace {
struct CommandInfo {
  StringLiteral name, usage, purpose, examples;
};

/// In the order of `Command`.
constexpr CommandInfo commands[] = {
    {"compile", "IN [-o OUT] [OPTION]...",
     "Plans the memory of an MLIR program, as text or bytecode, and checks the "
     "plan.\nIN may be '-'. The summary goes to standard error.",
     R"(  berth compile net.mlir -o planned.mlir --report plan.html
  berth compile net.mlir --budget 256KiB -o planned.mlir --json plan.json
  berth compile net.mlir --workspace arg --results arg --emit llvm -o net.ll
  berth compile net.mlir --emit obj -o net.o --header net.h \
      --target thumbv7em-none-eabihf --cpu cortex-m4
)"},
    {"run", "IN [--input X.npy]... [--output Y.npy]... [OPTION]...",
     "Compiles a program, unless it is planned already, and calls its entry "
     "function.\nWithout --input, the inputs are seeded.",
     R"(  berth run net.mlir --input x.npy --output y.npy
  berth run net.mlir -Oz --fake-weights --check
)"},
    {"verify", "FILE [OPTION]...",
     "Checks a planned program for buffers that overlap while live, views that "
     "are\nmisaligned or out of bounds, leaks, double frees and uses after a "
     "free.",
     R"(  berth verify planned.mlir
  berth verify solved.csv --capacity 64KiB
)"},
};

enum Commands : unsigned {
  InCompile = 1 << int(Command::Compile),
  InRun = 1 << int(Command::Run),
  InVerify = 1 << int(Command::Verify),
  Planning = InCompile | InRun,
  Everywhere = Planning | InVerify,
};

struct Flag {
  std::string name;
  /// What its value must be; empty if it takes none.
  StringLiteral value;
  unsigned commands;
  StringLiteral help;
  /// Says whether the value is a valid one.
  std::function<bool(Request &request, StringRef value)> apply;
};

template <auto Member>
bool turnOn(Request &request, StringRef) {
  return request.*Member = true;
}

template <auto Member>
bool assign(Request &request, StringRef value) {
  request.*Member = value;
  return true;
}

template <auto Member>
bool append(Request &request, StringRef value) {
  (request.*Member).push_back(value.str());
  return true;
}

template <OptLevel Level>
bool setLevel(Request &request, StringRef) {
  request.compile.level = Level;
  return true;
}

bool setEmit(Request &request, StringRef value) {
  request.emit = value == "llvm"  ? EmitKind::LLVM
                 : value == "obj" ? EmitKind::Object
                                  : EmitKind::MLIR;
  return request.emit != EmitKind::MLIR || value == "mlir";
}

bool addSection(Request &request, StringRef value) {
  auto [what, name] = value.split('=');
  uint64_t space = 0;
  bool isSpace = !what.getAsInteger(10, space);
  request.sections[isSpace ? std::to_string(space) : what.str()] = name;
  return (isSpace || what == "weights") && !name.empty();
}

std::vector<Flag> allFlags() {
  std::vector<Flag> flags = {
      {"-o", "FILE", Planning,
       "write the planned program; as bytecode if FILE ends in .mlirbc",
       assign<&Request::output>},
      {"-O0", "", Planning, "keep each buffer on the heap, and free it",
       setLevel<OptLevel::O0>},
      {"-O1", "", Planning, "place buffers in an arena",
       setLevel<OptLevel::O1>},
      {"-O2", "", Planning, "also rewrite, at no cost in time (default)",
       setLevel<OptLevel::O2>},
      {"-Oz", "", Planning, "the smallest, for up to about 1.3 times the work",
       setLevel<OptLevel::Oz>},
      {"--emit", "mlir|llvm|obj", Planning, "what to write (mlir)", setEmit},
      {"--header", "FILE.h", InCompile,
       "write a C header for the entry function", assign<&Request::header>},
      {"--target", "TRIPLE", InCompile,
       "the machine, such as thumbv7em-none-eabihf (this one)",
       assign<&Request::target>},
      {"--cpu", "CPU", InCompile,
       "its processor, such as cortex-m4, or 'native'", assign<&Request::cpu>},
      {"--section", "SPACE=NAME|weights=NAME", InCompile,
       "the linker section of a static arena, or of the weights", addSection},
      {"--report", "FILE.html", Planning, "draw the plan, as one web page",
       assign<&Request::report>},
      {"--json", "FILE", Planning, "write the entry function's plan as JSON",
       assign<&Request::json>},
      {"--csv", "FILE", Planning,
       "write its arena's packing problem, for 'berth solve'",
       assign<&Request::csv>},
      {"--curve", "FILE", Planning,
       "write the arenas that more work would buy, as CSV",
       assign<&Request::curve>},
      {"--input", "X.npy", InRun, "the next argument",
       append<&Request::inputs>},
      {"--output", "Y.npy", InRun,
       "the next result; with no results, the next memref argument",
       append<&Request::outputs>},
      {"--fake-weights", "", InRun, "give elided weights seeded values",
       turnOn<&Request::fakeWeights>},
      {"--check", "", InRun,
       "poison dead buffers, and compare with the unplanned program",
       turnOn<&Request::check>},
      {"--allow-unregistered-dialect", "", Everywhere,
       "pass unknown ops in generic form through",
       turnOn<&Request::allowUnregistered>},
      {"--help", "", Everywhere, "show this", turnOn<&Request::help>},
  };
  auto next = llvm::find_if(
      flags, [](const Flag &flag) { return flag.name == "--emit"; });
  for (const CompileFlag &flag : llvm::reverse(compileFlags()))
    next = flags.insert(next,
                        {("--" + flag.name).str(), flag.value, Planning,
                         flag.help, [&flag](Request &request, StringRef value) {
                           return flag.apply(request.compile, value);
                         }});
  return flags;
}
} // namespace

static bool appliesTo(const Flag &flag, Command command) {
  return flag.commands & (1 << int(command));
}

static llvm::Error wrong(Command command, const Twine &message) {
  return llvm::createStringError(message + "; see 'berth " +
                                 commands[int(command)].name + " --help'");
}

/// The commands that have the flag `name`, or else this one's flags near it.
static std::string hintForFlag(StringRef name, Command command) {
  std::vector<std::string> names = {"--version"}, owners;
  for (const Flag &flag : allFlags()) {
    if (appliesTo(flag, command))
      names.push_back(flag.name);
    for (auto [index, info] : llvm::enumerate(commands))
      if (flag.name == name && appliesTo(flag, Command(index)))
        owners.push_back(("'berth " + info.name + "'").str());
  }
  return owners.empty() ? terminal::suggest(name, names)
                        : " (it is for " + llvm::join(owners, " and ") + ")";
}

/// The choices are the words in lower case among the forms of the flag's value.
static std::string hintForValue(const Flag &flag, StringRef value) {
  StringRef forms = flag.value;
  if (forms.consume_front("[SPACE=]") && value.contains('='))
    value = value.rsplit('=').second;
  std::vector<std::string> choices;
  for (StringRef form : split(forms, '|'))
    if (StringRef word = form.split('=').first;
        llvm::none_of(word, llvm::isUpper))
      choices.push_back(word.str());
  return terminal::suggest(value.split('=').first, choices);
}

/// Takes the flag at the front of `words`, with its value.
static llvm::Error takeFlag(ArrayRef<StringRef> &words, Request &request) {
  StringRef word = words.consume_front();
  auto [name, value] = word.split('=');
  std::vector<Flag> flags = allFlags();
  auto flag = llvm::find_if(flags, [&](const Flag &flag) {
    return flag.name == (name == "-h" ? "--help" : name) &&
           appliesTo(flag, request.command);
  });
  if (flag == flags.end())
    return wrong(request.command, "unknown option '" + name + "'" +
                                      hintForFlag(name, request.command));

  bool joined = name.size() != word.size();
  if (flag->value.empty() && joined)
    return wrong(request.command, "'" + name + "' takes no value");
  if (!flag->value.empty() && !joined && !words.empty() &&
      !words.front().starts_with("--"))
    value = words.consume_front();
  if (!flag->value.empty() && value.empty())
    return wrong(request.command,
                 "'" + name + "' needs a value: " + flag->value);
  if (!flag->apply(request, value))
    return wrong(request.command, "'" + name + "' takes " + flag->value +
                                      ", not '" + value + "'" +
                                      hintForValue(*flag, value));
  request.asksForPlan |= flag->commands == Planning && name != "--entry";
  request.choseResults |= name == "--results";
  return llvm::Error::success();
}

llvm::Expected<Request> berth::parseRequest(ArrayRef<StringRef> words) {
  const CommandInfo *info =
      llvm::find_if(commands, [&](const CommandInfo &info) {
        return !words.empty() && info.name == words.front();
      });
  if (info == std::end(commands))
    return llvm::createStringError("no such command; see 'berth --help'");
  Request request;
  request.command = Command(info - commands);

  SmallVector<StringRef> files;
  for (words.consume_front(); !words.empty();) {
    if (words.front() == "--")
      llvm::append_range(files, std::exchange(words, {}).drop_front());
    else if (words.front() == "-" || !words.front().starts_with("-"))
      files.push_back(words.consume_front());
    else if (llvm::Error error = takeFlag(words, request))
      return std::move(error);
  }
  if (request.help)
    return request;
  if (files.size() != 1)
    return wrong(request.command,
                 files.empty() ? "no input file" : "more than one input file");
  request.program = files.front();

  if (request.output.empty() && request.command == Command::Compile)
    request.output = "-";
  if (request.output.empty() && request.emit != EmitKind::MLIR)
    return wrong(request.command, "'--emit' needs '-o' here");
  if (std::string problem = settleOutput(request); !problem.empty())
    return wrong(request.command, problem);
  if (request.compile.budget && request.compile.level == OptLevel::O0)
    return wrong(request.command,
                 "'--budget' is for an arena, and -O0 has none");
  if (!request.curve.empty() && request.compile.level < OptLevel::O2)
    return wrong(request.command, "'--curve' needs the rewrites of -O2 or -Oz");
  terminal::FileUse use{{request.program},
                        {request.output, request.json, request.csv,
                         request.curve, request.report, request.header},
                        /*mayRewrite=*/request.emit == EmitKind::MLIR,
                        /*prints=*/request.command == Command::Run};
  llvm::append_range(use.inputs, request.inputs);
  llvm::append_range(use.outputs, request.outputs);
  if (std::optional<std::string> clash = terminal::findClash(use))
    return wrong(request.command, *clash);
  return request;
}

void berth::printHelp(Command command, raw_ostream &out) {
  const CommandInfo &info = commands[int(command)];
  out << "usage: berth " << info.name << " " << info.usage << "\n\n"
      << info.purpose << "\n\n";
  for (const Flag &flag : allFlags())
    if (appliesTo(flag, command))
      out << llvm::formatv("  {0,-37}{1}\n",
                           (flag.name + " " + flag.value).str(), flag.help);
  // `berth` answers it before it gets here.
  out << llvm::formatv("  {0,-37}{1}\n", "--version", "show the version")
      << "\nExamples:\n"
      << info.examples;
}
