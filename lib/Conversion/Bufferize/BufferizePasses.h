// The steps of bufferization, as passes.

#ifndef BERTH_CONVERSION_BUFFERIZE_BUFFERIZEPASSES_H
#define BERTH_CONVERSION_BUFFERIZE_BUFFERIZEPASSES_H

#include "berth/Passes.h"

namespace berth {

std::unique_ptr<mlir::Pass>
createBufferizeTensorsPass(const CompileOptions &options);
std::unique_ptr<mlir::Pass>
createFinishBufferizePass(const CompileOptions &options);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_BUFFERIZEPASSES_H
