// LLVM calls C23's `roundeven`, `fmaximum` and `fminimum` where a CPU has no
// such instruction, and newlib, picolibc and others lack them. These rewrites
// give the same bits without them.
//
//   @llvm.roundeven.f32(%x)     becomes   @llvm.rint.f32(%x)
//   @llvm.maximum.f64(%a, %b)   becomes   comparisons and a select

#ifndef BERTH_CODEGEN_OBJECT_C23MATH_H
#define BERTH_CODEGEN_OBJECT_C23MATH_H

#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace berth {

/// Replaces the calls that the CPU has no instruction for. The functions of
/// `module` must name their CPU already.
void avoidC23Math(llvm::Module &module, const llvm::TargetMachine &machine);

} // namespace berth

#endif // BERTH_CODEGEN_OBJECT_C23MATH_H
