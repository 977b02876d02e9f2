// Checks that each buffer of an arena lies within it, is aligned, and has its
// bytes to itself while it is live.

#include "Verify/Findings.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>
#include <set>

using namespace mlir;
using namespace berth::verify;

static std::string describe(const PlacedBuffer &buffer) {
  return llvm::formatv("{0} (bytes {1} to {2})",
                       nameOf(buffer.view->getResult(0)), *buffer.offset,
                       buffer.end());
}

static void checkExtent(const PlacedBuffer &buffer, memref::AllocOp arena,
                        const Control &control, Findings &findings) {
  Location location = buffer.view->getLoc();
  std::string name = nameOf(buffer.view->getResult(0));
  if (!buffer.offset || !buffer.bytes || !arena.getType().hasStaticShape())
    return findings.add(false, location,
                        "the extent of " + name + " is not a constant");

  int64_t size = arena.getType().getNumElements();
  if (*buffer.offset < 0 || buffer.end() > size)
    findings.add(true, location,
                 llvm::formatv("{0} is out of bounds: it takes {1} bytes at "
                               "offset {2}, and its arena has {3}",
                               name, *buffer.bytes, *buffer.offset, size));
  // What `malloc` gives without being asked.
  constexpr uint64_t leastAlignment = 8;
  uint64_t base = std::max(arena.getAlignment().value_or(1), leastAlignment);
  if (*buffer.offset % buffer.alignment || base % buffer.alignment)
    findings.add(
        true, location,
        llvm::formatv("{0} is misaligned: it needs {1}-byte alignment, "
                      "and is at offset {2} of an arena aligned to {3}",
                      name, buffer.alignment, *buffer.offset, base));

  Operation *parent = control.unorderedParent(buffer.view);
  if (parent && parent != control.unorderedParent(arena))
    findings.add(parent->hasTrait<OpTrait::HasParallelRegion>(), location,
                 name + " has one place, but several of its instances may be "
                        "live at once",
                 {{parent, "the regions of this op may run at the same time"}});
}

static Operation *opAt(Tick tick, const Control &control) {
  Operation *found = nullptr;
  control.function().getFunctionBody().walk<WalkOrder::PreOrder>(
      [&](Operation *op) {
        if (control.during(op) > tick + 1)
          return WalkResult::interrupt();
        found = op;
        return WalkResult::advance();
      });
  return found;
}

/// Sweeps through time with the live buffers ordered by offset. They are
/// disjoint, so a newcomer can only clash with its neighbours.
static void checkOverlaps(const Arena &arena, const Control &control,
                          Findings &findings) {
  struct Change {
    Tick tick;
    bool begins;
    const PlacedBuffer *buffer;
  };
  std::vector<Change> changes;
  for (const PlacedBuffer &buffer : arena.buffers) {
    if (!buffer.hasExtent())
      continue;
    for (TickRange range : buffer.trace.live) {
      changes.push_back({range.first, true, &buffer});
      changes.push_back({range.last + 1, false, &buffer});
    }
  }
  llvm::sort(changes, [](const Change &a, const Change &b) {
    return std::tie(a.tick, a.begins, a.buffer) <
           std::tie(b.tick, b.begins, b.buffer);
  });

  std::map<int64_t, const PlacedBuffer *> live;
  std::set<std::pair<const PlacedBuffer *, const PlacedBuffer *>> reported;
  for (auto [tick, begins, buffer] : changes) {
    auto next = live.lower_bound(*buffer->offset);
    if (!begins) {
      if (next != live.end() && next->second == buffer)
        live.erase(next);
      continue;
    }
    const PlacedBuffer *other = nullptr;
    if (next != live.end() && next->first < buffer->end())
      other = next->second;
    else if (next != live.begin() &&
             std::prev(next)->second->end() > *buffer->offset)
      other = std::prev(next)->second;
    if (!other)
      live.emplace(*buffer->offset, buffer);
    else if (reported.insert(std::minmax(buffer, other)).second)
      findings.add(
          true, buffer->view->getLoc(),
          describe(*buffer) + " overlaps " + describe(*other) +
              " while both are live",
          {{other->view, nameOf(other->view->getResult(0)) + " is placed here"},
           {opAt(tick, control), "both are live here"}});
  }
}

void berth::verify::checkArena(const Arena &arena, const Control &control,
                               Findings &findings) {
  for (Operation *user : arena.allocation->getUsers())
    if (!isa<memref::ViewOp, memref::DeallocOp>(user) &&
        !(isa<memref::MemorySpaceCastOp>(user) &&
          llvm::all_of(user->getUsers(), llvm::IsaPred<memref::DeallocOp>)))
      findings.add(false, user->getLoc(),
                   "this op uses an arena other than through a 'memref.view'");
  for (const PlacedBuffer &buffer : arena.buffers) {
    ++findings.verdict.buffers;
    checkExtent(buffer, arena.allocation, control, findings);
    reportMishaps({Source::Kind::Placed, buffer.view->getResult(0)},
                  buffer.trace, /*lenient=*/false, findings);
  }
  checkOverlaps(arena, control, findings);
}
