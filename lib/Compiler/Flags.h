// The options of a compile as text, for the command line and for passes alike.

#ifndef BERTH_COMPILER_FLAGS_H
#define BERTH_COMPILER_FLAGS_H

#include "berth/Options.h"
#include "llvm/Support/Error.h"

namespace berth {

struct CompileFlag {
  /// Without dashes.
  llvm::StringLiteral name;
  /// What its value must be.
  llvm::StringLiteral value;
  llvm::StringLiteral help;
  /// Says whether the value is a valid one. A flag may be given many times.
  bool (*apply)(CompileOptions &options, llvm::StringRef value);
};

llvm::ArrayRef<CompileFlag> compileFlags();

/// The flag must exist.
llvm::Error applyFlag(CompileOptions &options, llvm::StringRef name,
                      llvm::ArrayRef<std::string> values);

} // namespace berth

#endif // BERTH_COMPILER_FLAGS_H
