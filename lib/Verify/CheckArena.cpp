// Checks that each buffer of an arena lies within it, is aligned, and has its
// bytes to itself while it is live.

#include "Dialect/Marks.h"
#include "Verify/Checks.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>
#include <set>

using namespace mlir;
using namespace berth;
using namespace berth::verify;

static std::string describe(const CheckedBuffer &buffer) {
  std::string name = nameOf(buffer.value);
  if (!buffer.offset || !buffer.bytes)
    return name;
  return llvm::formatv("{0} (bytes {1} to {2})", name, *buffer.offset,
                       buffer.end());
}

static void checkExtent(const CheckedBuffer &buffer, const CheckedArena &arena,
                        const ControlFlow &control, OffsetProver &prover,
                        Findings &findings) {
  Location location = buffer.value.getLoc();
  std::string name = nameOf(buffer.value);
  if (buffer.offset && buffer.bytes && arena.bytes) {
    if (*buffer.offset < 0 || buffer.end() > *arena.bytes)
      findings.add(true, location,
                   llvm::formatv("{0} is out of bounds: it takes {1} bytes at "
                                 "offset {2}, and its arena has {3}",
                                 name, *buffer.bytes, *buffer.offset,
                                 *arena.bytes));
  } else if (!buffer.size || !buffer.shift || !arena.size ||
             !OffsetProver::endsBy(buffer.shift, *buffer.size, arena.size)) {
    return findings.add(
        false, location,
        "the extent of " + name +
            " is not a constant, and cannot be shown to lie in its arena");
  }

  if (arena.alignment % buffer.alignment ||
      (buffer.offset && *buffer.offset % buffer.alignment))
    findings.add(
        true, location,
        llvm::formatv("{0} is misaligned: it needs {1}-byte alignment, "
                      "and is at {2} of an arena aligned to {3}",
                      name, buffer.alignment,
                      buffer.offset ? "offset " + std::to_string(*buffer.offset)
                                    : "some offset",
                      arena.alignment));
  else if (!buffer.offset && prover.alignmentOf(buffer.shift) <
                                 llvm::Log2_64_Ceil(buffer.alignment))
    findings.add(false, location,
                 llvm::formatv("the offset of {0} may not be a multiple of {1}",
                               name, buffer.alignment));

  Operation *maker = arena.value.getDefiningOp();
  Operation *view = buffer.value.getDefiningOp();
  Operation *parent = view ? control.unorderedParent(view) : nullptr;
  if (parent && (!maker || parent != control.unorderedParent(maker)))
    findings.add(parent->hasTrait<OpTrait::HasParallelRegion>(), location,
                 name + " has one place, but several of its instances may be "
                        "live at once",
                 {{parent, "the regions of this op may run at the same time"}});
}

static Operation *opAt(PointIndex index, const ControlFlow &control) {
  Operation *found = nullptr;
  control.function().getFunctionBody().walk<WalkOrder::PreOrder>(
      [&](Operation *op) {
        if (control.during(op) > index + 1)
          return WalkResult::interrupt();
        found = op;
        return WalkResult::advance();
      });
  return found;
}

static bool endsBefore(const CheckedBuffer &low, const CheckedBuffer &high) {
  if (low.offset && low.bytes && high.offset)
    return low.end() <= *high.offset;
  return OffsetProver::endsBy(low.shift, *low.size, high.shift);
}

/// Sweeps through time with the live buffers ordered by offset. They are
/// disjoint, so a newcomer can only clash with its neighbours.
static void checkOverlaps(const CheckedArena &arena, const ControlFlow &control,
                          OffsetProver &prover, Findings &findings) {
  struct LivenessChange {
    PointIndex index;
    bool begins;
    const CheckedBuffer *buffer;
  };
  std::vector<LivenessChange> changes;
  for (const CheckedBuffer &buffer : arena.buffers) {
    if (!buffer.size || buffer.bytes == 0 ||
        (buffer.offset && *buffer.offset < 0))
      continue;
    for (Interval range : buffer.trace.live) {
      changes.push_back({PointIndex(range.begin), true, &buffer});
      changes.push_back({PointIndex(range.end), false, &buffer});
    }
  }
  llvm::sort(changes, [](const LivenessChange &a, const LivenessChange &b) {
    return std::tie(a.index, a.begins, a.buffer) <
           std::tie(b.index, b.begins, b.buffer);
  });

  std::map<uint64_t, const CheckedBuffer *> live;
  std::set<std::pair<const CheckedBuffer *, const CheckedBuffer *>> reported;
  for (auto [index, begins, buffer] : changes) {
    uint64_t key =
        buffer->shift ? prover.sampleOf(buffer->shift) : *buffer->offset;
    auto next = live.lower_bound(key);
    if (!begins) {
      if (next != live.end() && next->second == buffer)
        live.erase(next);
      continue;
    }
    const CheckedBuffer *other = nullptr;
    if (next != live.end() && !endsBefore(*buffer, *next->second))
      other = next->second;
    else if (next != live.begin() &&
             !endsBefore(*std::prev(next)->second, *buffer))
      other = std::prev(next)->second;
    if (!other) {
      live.emplace(key, buffer);
      continue;
    }
    bool certain = (buffer->hasExtent() && other->hasExtent()) ||
                   buffer->shift == other->shift ||
                   (buffer->offset && buffer->offset == other->offset);
    if (reported.insert(std::minmax(buffer, other)).second)
      findings.add(certain, buffer->value.getLoc(),
                   describe(*buffer) +
                       (certain ? " overlaps " : " may overlap ") +
                       describe(*other) + " while both are live",
                   {{other->value.getDefiningOp(),
                     nameOf(other->value) + " is placed here"},
                    {opAt(index, control), "both are live here"}});
  }
}

/// Whether `op` leaves the bytes of the arena that it is given alone.
static bool isBookkeeping(Operation *op) {
  if (isa<memref::MemorySpaceCastOp>(op))
    return llvm::all_of(op->getUsers(), isBookkeeping);
  return isa<memref::DeallocOp, memref::DimOp>(op) || marks::compare.isOn(op) ||
         marks::free.isOn(op);
}

void verify::checkArena(const CheckedArena &arena, const ControlFlow &control,
                        Findings &findings) {
  for (Operation *user : arena.value.getUsers())
    if (isArena(arena.value) && !isa<memref::ViewOp>(user) &&
        !isBookkeeping(user))
      findings.add(false, user->getLoc(),
                   "this op uses an arena other than through a 'memref.view'");
  OffsetProver prover;
  for (const CheckedBuffer &buffer : arena.buffers) {
    Operation *view = buffer.value.getDefiningOp();
    findings.verdict.buffers += view && !marks::frame.isOn(view);
    checkExtent(buffer, arena, control, prover, findings);
    reportViolations(buffer.trace,
                     /*lenient=*/false, findings);
  }
  checkOverlaps(arena, control, prover, findings);
}

void verify::checkCalleeWorkspaces(const ControlFlow &control,
                                   SymbolTableCollection &symbols,
                                   Findings &findings) {
  control.function().walk([&](func::CallOp call) {
    auto callee = symbols.lookupNearestSymbolFrom<func::FuncOp>(
        call, call.getCalleeAttr());
    if (!callee || callee.isExternal())
      return;
    for (auto [operand, argument] :
         llvm::zip(call.getOperands(), callee.getArguments())) {
      if (!isArena(argument))
        continue;
      std::string subject = "the arena of '" + callee.getName().str() + "'";
      if (statedAlignment(operand) % statedAlignment(argument))
        findings.add(
            statedAlignment(operand) > 1, call.getLoc(),
            llvm::formatv(
                "{0} is misaligned: it needs {1}-byte alignment, and has {2}",
                subject, statedAlignment(argument), statedAlignment(operand)));
      if (llvm::count_if(operand.getUsers(), std::not_fn(isBookkeeping)) > 1 ||
          !operand.getDefiningOp())
        findings.add(
            llvm::count(call.getOperands(), operand) > 1, call.getLoc(),
            subject + " is " + nameOf(operand) + ", which has other uses");
    }
  });
}
