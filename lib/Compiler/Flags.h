// The options of a compile as flags with text, for the command line and for the
// pipeline `berth-compile`.

#ifndef BERTH_COMPILER_FLAGS_H
#define BERTH_COMPILER_FLAGS_H

#include "berth/Options.h"
#include "llvm/Support/Error.h"

namespace berth {

struct CompileFlag {
  /// The name, without dashes.
  llvm::StringLiteral name;
  /// The form of a valid value.
  llvm::StringLiteral value;
  llvm::StringLiteral help;
  /// Applies one value, and returns whether it is valid. A flag may be given
  /// many times.
  bool (*apply)(CompileOptions &options, llvm::StringRef value);
};

/// Returns the flags that the command and the pipeline spell alike.
llvm::ArrayRef<CompileFlag> compileFlags();

/// Returns the options of `berth-compile`: those flags, the level and the
/// target.
llvm::ArrayRef<CompileFlag> pipelineFlags();

/// Applies each of `values`. `name` must be that of one of `pipelineFlags`.
llvm::Error applyFlag(CompileOptions &options, llvm::StringRef name,
                      llvm::ArrayRef<std::string> values);

} // namespace berth

#endif // BERTH_COMPILER_FLAGS_H
