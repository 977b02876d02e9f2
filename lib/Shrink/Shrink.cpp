#include "Shrink/Shrink.h"

void berth::shrink(mlir::ModuleOp, const CompileOptions &) {}
