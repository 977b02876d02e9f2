// `berth compile`: the library's `compile`, between a file and files.

#include "Arguments.h"
#include "Commands.h"
#include "Console.h"
#include "InputFiles.h"
#include "StackGuard.h"
#include "Terminal/OutputFiles.h"
#include "berth/Compiler.h"

#include <iostream>

#ifdef __GLIBC__
#include <malloc.h>
#endif

using namespace berth;
using terminal::ExitStatus;

/// Has `free` keep its pages. The analyses are dropped and made anew many
/// times, and fresh pages for each would add a tenth to the time.
static void keepFreedPages() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
#endif
}

ExitStatus berth::compileCommand(std::span<const std::string> words) {
  CompileArguments arguments;
  if (std::optional<ExitStatus> status =
          parseCompileArguments(words, arguments))
    return *status;
  guardStack(arguments.input);
  keepFreedPages();
  std::optional<CompilerInput> input = readProgram(arguments.input);
  if (!input)
    return ExitStatus::BadInput;

  CompileRequest request{arguments.flags, arguments.settings.outputs,
                         /*stackBytes=*/0};
  request.outputs.insert(CompilerOutput::Summary);
  Compilation &compilation = keepUntilExit(std::make_unique<Compilation>(
      compile(*input, request, consoleObserver())));
  if (compilation.status() != CompileStatus::Done)
    return exitStatusOf(compilation.status());

  terminal::OutputFiles files;
  for (const OutputPath &file : arguments.outputs)
    if (!files.write(file.path, [&](std::ostream &out) {
          compilation.write(file.output, out);
        }))
      return ExitStatus::BadInput;
  if (!files.commit())
    return ExitStatus::BadInput;
  compilation.write(CompilerOutput::Summary, std::cerr);
  return ExitStatus::Done;
}
