// The choice of the machine, as a pass.

#ifndef BERTH_CODEGEN_SETTARGETPASS_H
#define BERTH_CODEGEN_SETTARGETPASS_H

#include "berth/Passes.h"

namespace berth {

std::unique_ptr<mlir::Pass> createSetTargetPass(const CompileOptions &options);

} // namespace berth

#endif // BERTH_CODEGEN_SETTARGETPASS_H
