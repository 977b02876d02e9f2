// A free of the program's own that may also be of an argument cannot simply be
// replaced, and while it stays, none of its buffers can be placed. These steps
// split such frees, or erase them.
//
//   %b = arith.select %c, %arg, %own       %b = arith.select %c, %arg, %own
//   memref.dealloc %b                 =>   scf.if (address of %b == of %arg) {
//                                            memref.dealloc %arg
//                                          }

#ifndef BERTH_PLACEMENT_PREPARE_PROGRAMFREES_H
#define BERTH_PLACEMENT_PREPARE_PROGRAMFREES_H

#include "Analysis/Program.h"

namespace berth {

/// Keeps only the part for the argument, of each free that may be of an
/// argument or of the function's own buffer. Returns whether there were any.
bool splitMixedFrees(const Program &program);

/// Erases the frees by which functions free what they are given, if all that
/// they are ever given is Berth's to free. Returns whether there were any.
bool eraseCalleeFrees(const Program &program);

} // namespace berth

#endif // BERTH_PLACEMENT_PREPARE_PROGRAMFREES_H
