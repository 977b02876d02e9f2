// `--debug-only`, for `berth-mlir` and `berth-opt`. An LLVM without assertions
// has the state behind that flag, but not the flag.

#ifndef BERTH_DEBUGTYPES_H
#define BERTH_DEBUGTYPES_H

#include "Support/Printable.h"
#include "Terminal/Messages.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Debug.h"

#include <vector>

namespace berth {

/// The debug types of Berth's own traces.
constexpr llvm::StringLiteral knownDebugTypes[] = {
    "berth-batch",   "berth-boundary",  "berth-buffer-opt", "berth-fuse",
    "berth-noalias", "berth-order",     "berth-place",      "berth-raise",
    "berth-search",  "berth-sequences", "berth-stage",      "berth-tapes",
    "berth-tile",    "berth-verify"};

/// Turns on the `LDBG` traces of the debug types in `list`, which has commas
/// between them. This holds for the whole process.
inline void enableDebugTypes(llvm::StringRef list) {
  std::vector<std::string> types;
  for (llvm::StringRef type : llvm::split(list, ',')) {
    if (!llvm::is_contained(knownDebugTypes, type))
      printMessage(terminal::MessageKind::Warning,
                   "'" + printable(type) +
                       "' is not one of Berth's debug types: " +
                       llvm::join(llvm::ArrayRef(knownDebugTypes), ", "));
    types.emplace_back(type);
  }
  std::vector<const char *> names;
  names.reserve(types.size());
  for (const std::string &type : types)
    names.push_back(type.c_str());
  llvm::DebugFlag = true;
  llvm::setCurrentDebugTypes(names.data(), names.size());
}

} // namespace berth

#endif // BERTH_DEBUGTYPES_H
