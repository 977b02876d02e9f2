// A buffer that is filled once and then only read need not be kept between two
// readers: it can be filled again before the second.
//
//     linalg.fill outs(%a)                 linalg.fill outs(%a)
//     use(%a)                              use(%a)
//     ... the peak ...             ->      ... the peak ...
//     use(%a)                              %b = memref.alloc()
//                                          linalg.fill outs(%b)
//                                          use(%b)
//
// All such gaps are first taken out of the load, which shows how low the max
// load can go. Each gap that is not needed to get there is then put back.

#include "Transforms/BufferOpt/ArenaLoad.h"
#include "Transforms/BufferOpt/BufferOpt.h"
#include "Transforms/BufferOpt/RewriteContext.h"
#include "Transforms/BufferOpt/Tracing.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace berth;
using namespace berth::bufferopt;

namespace {
/// The points between two readers of a filled buffer.
struct FillGap {
  TrackedBuffer *buffer;
  PointRange points;
  /// The op before which the buffer would be filled.
  Operation *reader;
};
} // namespace

/// Whether `buffer`, whose first access is a fill, can be filled again later in
/// its block.
static bool canFillAgain(const TrackedBuffer &buffer, linalg::FillOp fill) {
  RewriteAttempt attempt{"fill again", fill};
  if (!buffer.madeBy<memref::AllocOp>() || buffer.isReturned)
    return attempt.refuse("the buffer is not a temporary allocation");
  if (buffer.writes.size() != 1)
    return attempt.refuse("the buffer is written again");
  if (!buffer.first().overwrites || isMemRef(fill.getInputs().front()))
    return attempt.refuse(
        "the op does not fill all of the buffer with a scalar");
  if (fill->getBlock() != buffer.home() ||
      !buffer.home()->findAncestorOpInBlock(*buffer.last().op))
    return attempt.refuse("the buffer is not filled and read in its own block");
  return true;
}

static void findGaps(TrackedBuffer &buffer, const FlowGraph &graph,
                     std::vector<FillGap> &gaps) {
  auto fill = buffer.accesses.empty()
                  ? nullptr
                  : dyn_cast<linalg::FillOp>(buffer.first().op);
  if (!fill || !canFillAgain(buffer, fill))
    return;

  Block *home = buffer.home();
  SmallVector<FillGap> found;
  Operation *previous = nullptr;
  for (auto &[point, access] : llvm::drop_begin(buffer.accesses)) {
    Operation *reader = home->findAncestorOpInBlock(*access.op);
    if (previous && previous != reader && previous->getNextNode() != reader)
      found.push_back({&buffer,
                       {graph.pointsOf(previous).last + 1,
                        graph.pointsOf(reader).first - 1},
                       reader});
    previous = reader;
  }
  // Each costs a pass over the buffer, so only the longest few are tried.
  constexpr size_t maxFills = 4;
  llvm::sort(found, [](const FillGap &a, const FillGap &b) {
    return std::pair(a.points.last - a.points.first, a.points.first) >
           std::pair(b.points.last - b.points.first, b.points.first);
  });
  llvm::append_range(gaps, ArrayRef(found).take_front(maxFills));
}

/// Fills the buffer again after `gap`. It gets a new allocation there, which is
/// free to be placed elsewhere, unless views or sizes tie it to the old one.
static void fillAgain(const FillGap &gap) {
  Value owner = gap.buffer->owner;
  Operation *fill = gap.buffer->first().op;
  OpBuilder builder(gap.reader);
  IRMapping mapping;
  if (llvm::all_of(owner.getUsers(), [](Operation *user) {
        return llvm::none_of(user->getResultTypes(),
                             llvm::IsaPred<BaseMemRefType>) &&
               !isa<memref::DimOp>(user) && !endsBlock(user);
      })) {
    Value fresh = builder.clone(*owner.getDefiningOp(), mapping)->getResult(0);
    for (auto next = gap.buffer->accesses.lower_bound(gap.points.last + 1);
         next != gap.buffer->accesses.end(); ++next)
      next->second.op->replaceUsesOfWith(owner, fresh);
  }
  builder.clone(*fill, mapping);
}

static void rematerializeFillsIn(RewriteContext &context) {
  std::vector<FillGap> gaps;
  for (TrackedBuffer &buffer : context.lists.locals())
    findGaps(buffer, context.lists.graph, gaps);
  if (gaps.empty())
    return;
  ArenaLoad load(context.lists, context.options.policy);
  for (const FillGap &gap : gaps)
    load.add(gap.points, -load.bytesOf(*gap.buffer));
  int64_t lowest = load.maxLoad();
  std::vector<FillGap> needed;
  for (const FillGap &gap : llvm::reverse(gaps)) {
    int64_t bytes = load.bytesOf(*gap.buffer);
    if (load.maxIn(gap.points) + bytes > lowest) {
      needed.push_back(gap);
      continue;
    }
    RewriteAttempt{"fill again before", gap.reader}.refuse(
        "it would not lower the max load");
    load.add(gap.points, bytes);
  }
  // The last gap goes first, so that each new allocation gets only the readers
  // up to the next gap.
  auto orderOf = [&](const FillGap &gap) {
    return std::pair(gap.points.first, gap.buffer->accesses.begin()->first);
  };
  llvm::sort(needed, [&](const FillGap &a, const FillGap &b) {
    return orderOf(a) > orderOf(b);
  });
  for (const FillGap &gap : needed) {
    RewriteAttempt{"fill again before", gap.reader}.accept();
    context.editor.eraseFrees(*gap.buffer);
    context.editor.noteChange();
    fillAgain(gap);
  }
}

ChangedFunctions bufferopt::rematerializeFills(const RewriteScope &scope) {
  return rewriteFunctions(scope, llvm::IsaPred<linalg::FillOp>,
                          rematerializeFillsIn);
}
