// From LLVM IR to an object file, and what that needs to run.

#ifndef BERTH_CODEGEN_OBJECT_OBJECT_H
#define BERTH_CODEGEN_OBJECT_OBJECT_H

#include "CodeGen/Translate.h"
#include "llvm/Target/TargetMachine.h"

namespace berth {

/// The names of the sections that the user chose.
struct Sections {
  /// The weights' section. Empty for the linker's usual one.
  std::string weights;
  /// The section of each static arena, by its symbol.
  std::map<std::string, std::string> arenas;
};

/// Whether the object format of `triple` takes that name.
bool isSectionName(llvm::StringRef name, const llvm::Triple &triple);

/// Names the sections and the CPU, and avoids functions that its C library may
/// lack.
void adaptToMachine(Translation &translation,
                    const llvm::TargetMachine &machine,
                    const Sections &sections);

/// An object file, and what it takes to run.
struct Object {
  llvm::SmallString<0> bytes;
  int64_t codeBytes = 0, constantBytes = 0, variableBytes = 0;
  /// The most stack that a call of any exported function takes. None if that
  /// has no bound.
  std::optional<int64_t> stackBytes;
  /// The symbols that the object does not define, sorted.
  std::vector<std::string> needs;
};

/// Optimizes the program and generates its code. For bare metal, it adds the
/// builtins that libgcc lacks.
llvm::Expected<Object> compileObject(Translation &translation,
                                     llvm::TargetMachine &machine);

} // namespace berth

#endif // BERTH_CODEGEN_OBJECT_OBJECT_H
