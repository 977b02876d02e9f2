// The command line, parsed.

#ifndef BERTH_DRIVER_REQUEST_H
#define BERTH_DRIVER_REQUEST_H

#include "berth/Passes.h"
#include "llvm/Support/Error.h"

namespace berth {

enum class Command { Compile, Run, Verify };
enum class EmitKind { MLIR, LLVM, Object };

struct Request {
  Command command = Command::Compile;
  bool help = false;
  std::string program;
  bool allowUnregistered = false;

  /// Whether an option was given that only planning can honour.
  bool asksForPlan = false;
  CompileOptions compile;
  EmitKind emit = EmitKind::MLIR;
  /// Each is empty if it was not given.
  std::string output, json, csv, curve, report, header, target, cpu;
  /// The linker sections of arenas, by the number of their memory space, and
  /// that of `weights`.
  std::map<std::string, std::string> sections;
  /// Whether `--results` was given.
  bool choseResults = false;

  std::vector<std::string> inputs, outputs;
  bool check = false;
  bool fakeWeights = false;
};

/// `words` start with the command.
llvm::Expected<Request> parseRequest(llvm::ArrayRef<llvm::StringRef> words);

void printHelp(Command command, llvm::raw_ostream &out);

} // namespace berth

#endif // BERTH_DRIVER_REQUEST_H
