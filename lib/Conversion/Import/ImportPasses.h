// The import of onnx-mlir's and Enzyme's ops, as passes.

#ifndef BERTH_CONVERSION_IMPORT_IMPORTPASSES_H
#define BERTH_CONVERSION_IMPORT_IMPORTPASSES_H

#include "berth/Passes.h"

namespace berth {

std::unique_ptr<mlir::Pass> createImportPass(const CompileOptions &options);

} // namespace berth

#endif // BERTH_CONVERSION_IMPORT_IMPORTPASSES_H
