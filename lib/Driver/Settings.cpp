#include "Driver/Settings.h"

#include "CodeGen/Object/Object.h"
#include "CodeGen/Object/TargetMachine.h"
#include "Compiler/Flags.h"

using namespace mlir;
using namespace berth;

std::vector<CommandOption> berth::planningOptions(DriverSettings &settings) {
  auto levelOption = [&](const char *name, OptLevel level, const char *help) {
    return CommandOption{name, "", help, [&settings, level](std::string_view) {
                           settings.options.level = level;
                           return true;
                         }};
  };
  std::vector<CommandOption> options = {
      levelOption("-O0", OptLevel::O0,
                  "keep each buffer on the heap, and free it"),
      levelOption("-O1", OptLevel::O1, "place buffers in an arena"),
      levelOption("-O2", OptLevel::O2,
                  "also rewrite to need less, for little added work;\n"
                  "the code may run slower than at -O1 (default)"),
      levelOption("-Oz", OptLevel::Oz,
                  "the smallest arena, not the smallest code, for up\n"
                  "to about 1.3 times the work")};
  for (const CompileFlag &flag : compileFlags())
    options.push_back({"--" + flag.name.str(), flag.value.str(),
                       flag.help.str(),
                       [&settings, &flag](std::string_view value) {
                         settings.choosesResults |= flag.name == "results";
                         return flag.apply(settings.options, value);
                       }});
  options.push_back(textOption("--cpu", "CPU",
                               "the processor, such as cortex-m4, or 'native'",
                               settings.options.cpu));
  return options;
}

std::vector<CommandOption> berth::linkingOptions(DriverSettings &settings) {
  auto addSection = [&settings](StringRef value) {
    auto [contents, name] = value.split('=');
    uint64_t space = 0;
    bool isSpace = !contents.getAsInteger(10, space);
    settings.sections[isSpace ? std::to_string(space) : contents.str()] = name;
    return (isSpace || contents == "weights") && !name.empty();
  };
  return {textOption("--target", "TRIPLE",
                     "the machine, such as thumbv7em-none-eabihf (this one)",
                     settings.options.target),
          {"--section", "SPACE=NAME|weights=NAME",
           "the linker section of a static arena, or of the weights",
           addSection}};
}

std::vector<CommandOption> berth::instanceOptions(DriverSettings &settings) {
  return {switchOption("--allow-unregistered-dialect",
                       "pass unknown ops in generic form through",
                       settings.allowsUnregistered),
          switchOption("--mlir-print-ir-after-all",
                       "print the program after each pass, without its weights",
                       settings.printsIrAfterAll),
          switchOption("--mlir-timing", "print the time that each pass took",
                       settings.timesPasses)};
}

/// Who the flags say provides the arena of the default memory space, if they
/// do.
static std::optional<Workspace> chosenMainWorkspace(const Policy &policy) {
  auto own = policy.spaces.find("0");
  if (own != policy.spaces.end() && own->second.workspace)
    return own->second.workspace;
  return policy.everywhere.workspace;
}

static std::optional<std::string> findConflict(const DriverSettings &settings) {
  const CompileOptions &options = settings.options;
  if (options.io == Io::Arena && options.level == OptLevel::O0)
    return "'--io arena' needs an arena, and -O0 has none";
  if (options.io == Io::Arena &&
      chosenMainWorkspace(options.policy) == Workspace::Heap)
    return "'--io arena' needs '--workspace arg' or '--workspace static'";
  if (options.budget && options.level == OptLevel::O0)
    return "'--budget' is for an arena, and -O0 has none";
  if (settings.wants(CompilerOutput::Curve) && options.level < OptLevel::O2)
    return "'--curve' needs the rewrites of -O2 or -Oz";
  if (!settings.wantsCode() &&
      (settings.wants(CompilerOutput::Header) || !settings.sections.empty()))
    return "'--header' and '--section' need '--emit obj' or '--emit llvm'";
  return std::nullopt;
}

/// Checks the names of the sections, and makes each arena static that has one.
static std::optional<std::string> resolveSections(DriverSettings &settings,
                                                  const llvm::Triple &triple) {
  for (const auto &[contents, name] : settings.sections) {
    if (!isSectionName(name, triple))
      return "this target names a section 'SEGMENT,SECTION', not '" + name +
             "'";
    if (contents == "weights")
      continue;
    std::optional<Workspace> &workspace =
        settings.options.policy.spaces[contents].workspace;
    if (workspace.value_or(Workspace::Static) != Workspace::Static)
      return "only a static arena has a section, and that of space " +
             contents + " is not";
    workspace = Workspace::Static;
  }
  return std::nullopt;
}

std::optional<std::string> berth::resolveSettings(DriverSettings &settings) {
  if (std::optional<std::string> conflict = findConflict(settings))
    return conflict;
  if (!settings.needsMachine())
    return std::nullopt;
  auto machine =
      findTargetMachine(settings.options.target, settings.options.cpu);
  if (!machine)
    return llvm::toString(machine.takeError());

  CompileOptions &options = settings.options;
  if (settings.isForC() && !options.policy.everywhere.workspace)
    options.policy.everywhere.workspace = Workspace::Argument;
  if (settings.isForC() && !settings.choosesResults)
    options.results = Results::Argument;
  return resolveSections(settings, (*machine)->getTargetTriple());
}
