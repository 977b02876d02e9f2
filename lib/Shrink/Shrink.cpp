#include "Shrink/Shrink.h"

#include "Shrink/Buffers/Buffers.h"

void berth::shrink(mlir::ModuleOp module, const CompileOptions &options) {
  Program program(module);
  eraseDeadBuffers(program, options);
  elideCopies(program, options);
  sinkBuffers(program, options);
  remakeFilledBuffers(program, options);
  workInPlace(program, options);
}
