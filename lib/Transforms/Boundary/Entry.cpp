#include "Transforms/Boundary/Entry.h"

#include "Dialect/Marks.h"
#include "Transforms/Boundary/BoundChecks.h"

using namespace mlir;
using namespace berth;

/// Whether `function` is public, has a body, and is not one that Berth wrote.
static bool mayBeEntry(FunctionOpInterface function) {
  return function.isPublic() && !function.isExternal() &&
         !marks::workspaceSize.isOn(function) && !marks::counted.isOn(function);
}

/// The name of the function that `op` declares to be the entry; empty if none.
/// A `krnl.entry_point` op becomes a mark of that name when it is imported.
static StringRef declaredEntryName(Operation *op) {
  if (isa<FunctionOpInterface>(op) && marks::krnlEntry.isOn(op))
    return SymbolTable::getSymbolName(op);
  auto named = op->getAttrOfType<FlatSymbolRefAttr>("func");
  if (named && op->getName().getStringRef() == marks::krnlEntry.name)
    return named.getValue();
  return "";
}

static LogicalResult reportNoEntry(ArrayRef<FunctionOpInterface> candidates,
                                   StringRef name, Location location) {
  InFlightDiagnostic diagnostic = emitError(location);
  if (candidates.empty())
    return diagnostic << "there is no public function to be the entry";
  if (name.empty())
    diagnostic << "no function is plainly the entry";
  else
    diagnostic << "there is no public function '" << name << "'";
  diagnostic << "; give --entry one of: ";
  llvm::interleaveComma(
      candidates, diagnostic,
      [&](FunctionOpInterface function) { diagnostic << function.getName(); });
  return failure();
}

FailureOr<FunctionOpInterface> berth::findEntry(ModuleOp module, StringRef name,
                                                bool required,
                                                Location errorLocation) {
  SmallVector<FunctionOpInterface> candidates;
  llvm::SetVector<StringRef> declared;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (StringRef entryName = declaredEntryName(op); !entryName.empty())
      declared.insert(entryName);
    auto function = dyn_cast<FunctionOpInterface>(op);
    if (function && mayBeEntry(function))
      candidates.push_back(function);
    return isa<ModuleOp>(op) ? WalkResult::advance() : WalkResult::skip();
  });

  SmallVector<StringRef> preferred = {"main", "forward"};
  if (declared.size() == 1)
    preferred.insert(preferred.begin(), declared.front());
  if (!name.empty())
    preferred = {name, name.ltrim('@')};
  for (StringRef next : preferred)
    for (FunctionOpInterface function : candidates)
      if (function.getName() == next)
        return function;
  if (name.empty() && candidates.size() == 1)
    return candidates.front();
  if (name.empty() && !required)
    return FunctionOpInterface();
  return reportNoEntry(candidates, name, errorLocation);
}

static LogicalResult verifyArgumentExists(FunctionOpInterface entry,
                                          unsigned argument, StringRef option) {
  if (argument < entry.getNumArguments())
    return success();
  return emitError(entry.getLoc())
         << option << " names argument " << argument << ", but '"
         << entry.getName() << "' has " << entry.getNumArguments()
         << ", counted from 0";
}

FailureOr<FunctionOpInterface>
berth::checkedEntry(ModuleOp module, const CompileOptions &options) {
  if (!options.needsEntry())
    return FunctionOpInterface();
  FailureOr<FunctionOpInterface> entry =
      findEntry(module, options.entry, /*required=*/true, module.getLoc());
  if (failed(entry))
    return failure();
  for (const Bound &bound : options.bounds)
    if (failed(verifyArgumentExists(*entry, bound.argument, "--bound")) ||
        failed(verifyBound(*entry, bound)))
      return failure();
  for (unsigned argument : options.donated) {
    if (failed(verifyArgumentExists(*entry, argument, "--donate")))
      return failure();
    Type type = entry->getArgumentTypes()[argument];
    if (!isa<TensorType, BaseMemRefType>(type))
      return emitError(entry->getLoc())
             << "cannot donate argument " << argument << ", of type " << type
             << ": it is neither a tensor nor a memref";
  }
  return entry;
}

BitVector berth::donatedArguments(FunctionOpInterface entry,
                                  const CompileOptions &options) {
  BitVector donated(entry.getNumArguments(), options.donateAll);
  for (unsigned argument : options.donated)
    donated.set(argument);
  return donated;
}
