// An upper bound of the stack that a call of the generated code takes.

#ifndef BERTH_CODEGEN_OBJECT_STACKDEPTH_H
#define BERTH_CODEGEN_OBJECT_STACKDEPTH_H

#include "llvm/IR/Module.h"

namespace berth {

/// The size of each function's frame, as the code generator reports it.
using FrameSizes = llvm::DenseMap<const llvm::Function *, int64_t>;

/// Moves each `alloca` of fixed size that runs at most once to the entry block,
/// where it counts as part of the frame.
void hoistFixedAllocas(llvm::Function &function);

/// Returns the deepest stack of any chain of calls in `module`. None if there
/// is a recursion, an indirect call or an `alloca` outside a frame.
std::optional<int64_t> maxStackDepth(llvm::Module &module,
                                     const FrameSizes &frames);

} // namespace berth

#endif // BERTH_CODEGEN_OBJECT_STACKDEPTH_H
