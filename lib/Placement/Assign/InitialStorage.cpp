#include "Placement/Assign/InitialStorage.h"

#include "Analysis/Sizes/ByteSize.h"
#include "Analysis/Tasks.h"
#include "Builders/MemRefTypes.h"
#include "Dialect/Marks.h"

using namespace mlir;
using namespace berth;

/// Returns the choice for a buffer that escapes: it stays as the program has
/// it.
static StorageChoice chooseForEscaping(const Origin &origin) {
  using enum StorageClass;
  switch (origin.escape) {
  case Origin::Escape::OutOfSight:
    return {Unmanaged, "it escapes, so it is never freed or reused",
            origin.escapesAt,
            "pass it on as a memref instead, or free it yourself"};
  case Origin::Escape::Task:
    return {Unmanaged,
            "a task may use it, and no wait for that task is proven while it "
            "is in scope",
            origin.escapesAt,
            "wait for the task before the buffer's scope ends, or free it "
            "yourself"};
  case Origin::Escape::SharedMemory:
    return {Unmanaged, "the threads of a workgroup share it", nullptr,
            "it is left as written, for the device's compiler to place"};
  case Origin::Escape::Free:
    return {Unmanaged, "its address may reach C's 'free'", origin.escapesAt,
            "free it with 'memref.dealloc' instead"};
  }
  llvm_unreachable("every kind of escape has a reason");
}

/// Returns the choice for a fresh buffer that a call returns.
static StorageChoice chooseForCallResult(Value result) {
  auto isRoutine = [](Operation *op) { return marks::counted.isOn(op); };
  if (isRoutine(result.getDefiningOp()) ||
      llvm::any_of(result.getUsers(), isRoutine))
    return {StorageClass::Heap,
            "it comes from a sequence on the heap, or goes to one"};
  return {StorageClass::Heap, "a callee allocates it", nullptr,
          "have the callee write to a buffer that it is given"};
}

/// Returns the choice for an allocation whose size is not known on entry.
static StorageChoice chooseForUnknownSize(memref::AllocOp alloc,
                                          const FunctionAnalyses &analyses) {
  using enum StorageClass;
  if (!analyses.graph.isReachable(alloc))
    return {Heap, "it is never reached"};
  if (!elementLayout(alloc.getType().getElementType(), analyses.layout))
    return {Heap, "the size of its elements is not known", nullptr,
            "lower them to builtin types first"};
  if (!alloc.getType().getLayout().isIdentity())
    return {Heap, "its layout is not strided", nullptr,
            "run 'normalize-memrefs' first"};
  if (Operation *branch = analyses.reservations.undecidedBranchOf(alloc))
    return {Heap, "its size has no bound, and its code may not run", branch,
            "give --bound for the arguments that it follows from, or cap it "
            "with 'arith.minui'"};
  return {Heap, "its size depends on data, or grows in a loop", nullptr,
          "compute it from arguments, or cap it with 'arith.minui'"};
}

/// Returns the choice for an allocation in an unordered region of `parent`.
static StorageChoice chooseForUnorderedRegion(Operation *parent) {
  if (runsOnce(parent))
    return {StorageClass::Heap, "a task makes it", parent,
            "allocate it before the task"};
  return {StorageClass::Heap, "its region may run several times at once",
          parent,
          isa<LoopLikeOpInterface>(parent)
              ? "tile the loop to a constant number of iterations, at most 64, "
                "with 1 MiB of buffers of bounded size in all"
              : "allocate it outside the op, or give the op a "
                "RegionBranchOpInterface"};
}

/// Returns the choice for an allocation that runs again while its earlier
/// buffer is live, and that multi-buffering and slicing have declined.
static StorageChoice chooseForManyInstances(const Origin &origin) {
  if (origin.tables.empty())
    return {StorageClass::Heap, "too many of its instances may be live at once",
            nullptr, "carry fewer than 16 of them round the loop"};
  return {StorageClass::Heap, "a memref holds any number of its instances",
          nullptr, "use one buffer with a further dimension instead"};
}

static std::string explainArena(memref::AllocOp alloc, const Origin &origin,
                                const Reservation &reservation) {
  if (std::optional<int64_t> slots = marks::slot.get(alloc))
    return *slots == 1 ? "buffers that are never live together take turns in it"
                       : "at most " + std::to_string(*slots) +
                             " instances are live at a time, each in a slot";
  std::string size = "its size follows from the arguments";
  if (reservation.constantBytes())
    size = alloc.getType().hasStaticShape() ? "its size is static"
                                            : "its size is bounded";
  if (marks::frame.isOn(alloc))
    return "it is a callee's arena, and " + size;
  if (origin.addressTakenAt)
    return size + "; it is reached without a memref, so it lives to the end of "
                  "its scope";
  if (origin.usedUnseenAt)
    return size + "; a task or an external function may use it, so its "
                  "lifetime has no gaps";
  return size + ", and one instance is live at a time";
}

/// Returns the choice for a `memref.alloc` in a function that has an arena.
static StorageChoice chooseArenaOrHeap(unsigned index,
                                       const FunctionAnalyses &analyses) {
  using enum StorageClass;
  const Origin &origin = analyses.pointsTo.origins()[index];
  auto alloc = origin.value.getDefiningOp<memref::AllocOp>();
  const Reservation *reservation = analyses.reservations.lookup(alloc);
  if (!reservation)
    return chooseForUnknownSize(alloc, analyses);
  if (Operation *parent = analyses.graph.unorderedParentOf(alloc))
    return chooseForUnorderedRegion(parent);
  if (analyses.lifetimes.outlivesNextInstance(index))
    return chooseForManyInstances(origin);
  if (analyses.lifetimes.isReturned(index))
    return {Heap,
            "it is one of several that may be returned, and a caller could not "
            "tell which",
            nullptr,
            "return it without a view, to callers that keep it in sight"};
  if (!reservation->constantBytes() &&
      analyses.providerIn(spaceOf(alloc)) == ArenaProvider::Global)
    return {Heap, "its size has no bound, and the workspace is static", nullptr,
            "give --bound for the arguments that it follows from"};
  return {Arena, explainArena(alloc, origin, *reservation)};
}

StorageChoice berth::chooseInitialStorage(unsigned index,
                                          const FunctionAnalyses &analyses) {
  using enum StorageClass;
  const FunctionModel &model = analyses.model;
  const Origin &origin = analyses.pointsTo.origins()[index];
  if (!origin.isOwned())
    return {};
  // An input or a result is the caller's, and lasts only as long as its arena.
  if (origin.escapesAt && !analyses.pointsTo.ioOrigins().test(index))
    return chooseForEscaping(origin);
  if (origin.freedByCall)
    return {Unmanaged, "a callee frees it", origin.freedByCall,
            "take that free out"};
  bool isResult = analyses.lifetimes.isReturned(index);
  // Its allocation must stay the plain `malloc` that it is.
  if (isResult && model.resultsMayReachFree)
    return {Unmanaged, "a caller may give its address to C's 'free'"};
  if (isResult && !analyses.isInternal && !model.recursive)
    return {Heap, "it is a result, which the caller frees"};
  if (analyses.options.level == OptLevel::O0)
    return {Heap, "-O0 keeps every buffer on the heap"};
  if (origin.kind == Origin::Kind::Fresh)
    return chooseForCallResult(origin.value);
  if (model.recursive)
    return {Heap, "its function is recursive", nullptr,
            "turn the recursion into a loop"};
  if (analyses.pointsTo.isCoroutine())
    return {Heap, "its function is a lowered coroutine", nullptr,
            "plan the program before its 'async' ops are lowered"};
  return chooseArenaOrHeap(index, analyses);
}
