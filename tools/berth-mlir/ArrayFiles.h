// The arrays that `berth run` reads, prints and writes.

#ifndef BERTH_BERTH_MLIR_ARRAYFILES_H
#define BERTH_BERTH_MLIR_ARRAYFILES_H

#include "Arguments.h"
#include "Run/Call.h"
#include "Terminal/OutputFiles.h"

namespace berth {

/// The arguments for `entry`: from the `--input` files, or seeded if there are
/// none. Also checks the number of `--output` files.
mlir::FailureOr<std::vector<HostArray>>
gatherInputs(const RunArguments &arguments, mlir::FunctionOpInterface entry,
             const EntrySignature &signature);

/// Prints scalar results, and stages the outputs at `paths`. Without paths,
/// each array gets a line on standard error.
mlir::LogicalResult deliverOutputs(llvm::ArrayRef<std::string> paths,
                                   const EntrySignature &signature,
                                   const Execution &execution,
                                   terminal::OutputFiles &files);

} // namespace berth

#endif // BERTH_BERTH_MLIR_ARRAYFILES_H
