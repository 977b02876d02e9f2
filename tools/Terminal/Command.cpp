#include "Terminal/Command.h"

#include "Terminal/Installation.h"
#include "Terminal/Messages.h"

#include <cstdio>

namespace berth::terminal {

ExitStatus reportWrongUsage(std::string_view command,
                            std::string_view message) {
  printError(std::string(message) + "; see 'berth " + std::string(command) +
             " --help'");
  return ExitStatus::WrongUsage;
}

static std::string helpOf(const CommandSyntax &syntax) {
  return "usage: berth " + syntax.name + " " + syntax.usage + "\n\n" +
         syntax.purpose + "\n" + optionsHelp(syntax.table) + "\n" +
         syntax.epilogue;
}

std::optional<ExitStatus> parseCommandLine(CommandSyntax syntax,
                                           std::span<const std::string> words,
                                           std::string &input) {
  bool wantsHelp = false, wantsVersion = false;
  syntax.table.add(
      {switchOption("--help", "show this", wantsHelp),
       switchOption("-h", "", wantsHelp),
       switchOption("--version", "show the version", wantsVersion)});
  std::vector<std::string> files;
  if (std::optional<std::string> error =
          parseOptions(syntax.table, words, files))
    return reportWrongUsage(syntax.name, *error);
  if (wantsHelp || wantsVersion) {
    std::string text = wantsVersion ? versionText() + "\n" : helpOf(syntax);
    std::fputs(text.c_str(), stdout);
    return ExitStatus::Done;
  }

  if (!input.empty())
    files.push_back(input);
  if (files.size() != 1)
    return reportWrongUsage(syntax.name, files.empty()
                                             ? "no input file"
                                             : "more than one input file");
  input = files.front();
  return std::nullopt;
}

} // namespace berth::terminal
