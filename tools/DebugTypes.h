// `--debug-only`, for `berth-mlir` and `berth-opt`. An LLVM without assertions
// has the state behind that flag, but not the flag.

#ifndef BERTH_DEBUGTYPES_H
#define BERTH_DEBUGTYPES_H

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Debug.h"

#include <vector>

namespace berth {

/// Turns on the `LDBG` traces of the debug types in `list`, which has commas
/// between them. This holds for the whole process.
inline void enableDebugTypes(llvm::StringRef list) {
  std::vector<std::string> types;
  for (llvm::StringRef type : llvm::split(list, ','))
    types.emplace_back(type);
  std::vector<const char *> names;
  names.reserve(types.size());
  for (const std::string &type : types)
    names.push_back(type.c_str());
  llvm::DebugFlag = true;
  llvm::setCurrentDebugTypes(names.data(), names.size());
}

} // namespace berth

#endif // BERTH_DEBUGTYPES_H
