// Rewrites of single buffers, for any program on memrefs. None raises the max
// load or changes a result.
//
// Each says whether it changed the program, and leaves the model up to date. A
// buffer that one rewrites loses the program's own frees; Place writes new
// ones.

#ifndef BERTH_TRANSFORMS_BUFFEROPT_BUFFERS_H
#define BERTH_TRANSFORMS_BUFFEROPT_BUFFERS_H

#include "Analysis/Program.h"
#include "berth/Options.h"

namespace berth {

/// Erases the writes that nothing reads, and all that only serves them.
bool eraseDeadBuffers(Program &program, const CompileOptions &options);

/// Has linalg ops read a weight where it is, and not from a transpose,
/// broadcast or slice of it. A weight is a constant, or an argument that stays
/// as it is.
bool viewWeights(Program &program, const CompileOptions &options);

/// Moves each allocation and its initialization down to its first use.
bool sinkBuffers(Program &program, const CompileOptions &options);

/// Fills a buffer again instead of keeping it, where that lowers the max load.
bool remakeFilledBuffers(Program &program, const CompileOptions &options);

/// Takes out the copies for which one buffer can do the work of both.
bool elideCopies(Program &program, const CompileOptions &options);

/// Has elementwise ops write over an operand that dies there.
bool workInPlace(Program &program, const CompileOptions &options);

} // namespace berth

#endif // BERTH_TRANSFORMS_BUFFEROPT_BUFFERS_H
