// From LLVM IR to an object file, and what that needs to run.

#ifndef BERTH_CODEGEN_OBJECT_OBJECT_H
#define BERTH_CODEGEN_OBJECT_OBJECT_H

#include "CodeGen/Translate.h"
#include "llvm/Target/TargetMachine.h"

namespace berth {

struct Sections {
  /// Empty for the linker's usual one.
  std::string weights;
  /// By the symbol of a static arena.
  std::map<std::string, std::string> arenas;
};

/// Whether the object format of `triple` takes that name.
bool isSectionName(llvm::StringRef name, const llvm::Triple &triple);

/// Names the sections and the CPU, and avoids functions that its C library may
/// lack.
void fitToMachine(Translation &translation, const llvm::TargetMachine &machine,
                  const Sections &sections);

struct Object {
  llvm::SmallString<0> bytes;
  int64_t codeBytes = 0, constantBytes = 0, variableBytes = 0;
  /// For a call of any function that it exports. None if that has no bound.
  std::optional<int64_t> stackBytes;
  /// The symbols that it does not define, in order.
  std::vector<std::string> needs;
};

/// Optimizes first. For bare metal, it adds the builtins that libgcc lacks.
llvm::Expected<Object> compileObject(Translation &translation,
                                     llvm::TargetMachine &machine);

} // namespace berth

#endif // BERTH_CODEGEN_OBJECT_OBJECT_H
