// Rewrites that turn buffers which could not be placed into ones that can, and
// leave a program that is right as it stands. Each says whether it changed the
// function, which makes `facts` and `decision` out of date.

#ifndef BERTH_PLACEMENT_STEPS_H
#define BERTH_PLACEMENT_STEPS_H

#include "Placement/Decision.h"

namespace berth {

/// The most slots that one buffer has. A choice takes code quadratic in this.
constexpr size_t maxSlots = 16;

// These three are of a whole module.

/// Inlines the calls that may fill a table or return one.
bool inlineTableCalls(mlir::ModuleOp module, const Program &program);

/// Of a free that may be of an argument or of the function's own buffer, only
/// the part for the argument stays.
bool separateMixedFrees(const Program &program);

/// Erases the frees by which functions free what they are given, if all that
/// they are ever given is ours to free.
bool takeOverCalleeFrees(const Program &program);

// The rest are of one function.

/// Small stack buffers stay on the stack, and stop growing it in loops.
bool scopeAllocas(Facts &facts, const Decision &decision);

/// The other stack buffers that could overflow it become allocations.
bool moveAllocas(Facts &facts, const Decision &decision);

/// A buffer that an `async.execute` makes and yields is made before that task.
bool hoistYielded(Facts &facts, const Decision &decision);

/// Allocations whose buffers meet in one value take turns in a few slots.
bool shareSlots(Facts &facts, const Decision &decision);

/// Each iteration of a short loop gets a slice of one buffer, where the
/// buffers of all its iterations may be live at once.
bool sliceByIteration(Facts &facts, const Decision &decision);

/// The callers of an inner function allocate what it returns.
bool liftResults(Facts &facts, const Decision &decision);

/// A result that is one of several buffers is copied, so that they need not
/// all be on the heap.
bool copyResults(Facts &facts, const Decision &decision);

/// A table of heap buffers starts blank, and lets go of each entry in plain
/// sight: when it is overwritten, and when the table dies.
bool tendTables(Facts &facts, const Decision &decision);

/// Before all: takes out each `memref.distinct_objects` of buffers that may
/// come to share an arena. Says whether there were any.
bool dropDistinctness(const Program &program);

/// After `rewrite`: puts off frees in the scratchpad until those of a block
/// come in the reverse order of their allocations, so that a stack can serve
/// them.
void nestFrees(mlir::FunctionOpInterface function, FunctionPlan &plan);

/// After all functions: makes a call of each assertion that stock lowering
/// would break in a task.
void outlineAssertionsInTasks(mlir::ModuleOp module);

/// Puts the dynamic `sizes` of a new buffer in the place of the ops that ask
/// for them. An affine bound may ask an allocation for its size, but not every
/// view.
void foldSizes(mlir::TypedValue<mlir::MemRefType> buffer,
               mlir::ValueRange sizes);

/// Allocations that a step has found another place for.
class Replacements {
public:
  void add(unsigned origin, mlir::Value with) {
    places.emplace_back(origin, with);
  }
  /// Erases them, and the program's frees of them. Says whether there were any.
  bool apply(Facts &facts, const Decision &decision);

private:
  llvm::SmallVector<std::pair<unsigned, mlir::Value>> places;
};

} // namespace berth

#endif // BERTH_PLACEMENT_STEPS_H
