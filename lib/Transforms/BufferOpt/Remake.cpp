// A buffer that is filled once and then only read need not be kept between two
// readers: it can be filled again before the second.
//
// All such gaps are first taken out of the load, which shows how low the max
// load can go. Each gap that is not needed to get there is then put back.

#include "Transforms/BufferOpt/Buffers.h"
#include "Transforms/BufferOpt/Load.h"
#include "Transforms/BufferOpt/Workshop.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace berth;
using namespace berth::buffers;

namespace {
struct Gap {
  Buffer *buffer;
  PointRange points;
  /// The op before which the buffer would be filled.
  Operation *reader;
};
} // namespace

static void findGaps(Buffer &buffer, const FlowGraph &graph,
                     std::vector<Gap> &gaps) {
  if (!buffer.madeBy<memref::AllocOp>() || buffer.writes.size() != 1 ||
      buffer.isReturned)
    return;
  auto fill = dyn_cast<linalg::FillOp>(buffer.first().op);
  Block *home = buffer.home();
  if (!fill || fill->getBlock() != home || !buffer.first().overwrites ||
      isa<BaseMemRefType>(fill.getInputs().front().getType()) ||
      !home->findAncestorOpInBlock(*buffer.last().op))
    return;

  SmallVector<Gap> found;
  Operation *previous = nullptr;
  for (auto &[point, entry] : llvm::drop_begin(buffer.entries)) {
    Operation *reader = home->findAncestorOpInBlock(*entry.op);
    if (previous && previous != reader && previous->getNextNode() != reader)
      found.push_back({&buffer,
                       {graph.pointsOf(previous).last + 1,
                        graph.pointsOf(reader).first - 1},
                       reader});
    previous = reader;
  }
  // Each costs a pass over the buffer, so only the longest few are tried.
  constexpr size_t maxFills = 4;
  llvm::sort(found, [](const Gap &a, const Gap &b) {
    return std::pair(a.points.last - a.points.first, a.points.first) >
           std::pair(b.points.last - b.points.first, b.points.first);
  });
  llvm::append_range(gaps, ArrayRef(found).take_front(maxFills));
}

/// A new allocation is free to be placed elsewhere, but views are of the old.
static void fillAgain(const Gap &gap) {
  Value holder = gap.buffer->holder;
  Operation *fill = gap.buffer->first().op;
  OpBuilder builder(gap.reader);
  IRMapping mapping;
  if (llvm::all_of(holder.getUsers(), [](Operation *user) {
        return llvm::none_of(user->getResultTypes(),
                             llvm::IsaPred<BaseMemRefType>) &&
               !isa<memref::DimOp>(user) && !endsBlock(user);
      })) {
    Value fresh = builder.clone(*holder.getDefiningOp(), mapping)->getResult(0);
    for (auto next = gap.buffer->entries.lower_bound(gap.points.last + 1);
         next != gap.buffer->entries.end(); ++next)
      next->second.op->replaceUsesOfWith(holder, fresh);
  }
  builder.clone(*fill, mapping);
}

static void remake(Workshop &shop) {
  std::vector<Gap> gaps;
  for (Buffer &buffer : shop.ledger.locals())
    findGaps(buffer, shop.ledger.graph, gaps);
  if (gaps.empty())
    return;
  Load load(shop.ledger);
  for (const Gap &gap : gaps)
    load.add(gap.points, -load.bytesOf(*gap.buffer));
  int64_t lowest = load.max();
  std::vector<Gap> needed;
  for (const Gap &gap : llvm::reverse(gaps)) {
    int64_t bytes = load.bytesOf(*gap.buffer);
    if (load.maxIn(gap.points) + bytes <= lowest)
      load.add(gap.points, bytes);
    else
      needed.push_back(gap);
  }
  // From the last, so that each takes only the readers that the next has left.
  auto orderOf = [&](const Gap &gap) {
    return std::pair(gap.points.first, gap.buffer->entries.begin()->first);
  };
  llvm::sort(needed, [&](const Gap &a, const Gap &b) {
    return orderOf(a) > orderOf(b);
  });
  for (const Gap &gap : needed) {
    shop.editor.eraseFrees(*gap.buffer);
    shop.editor.noteChange();
    fillAgain(gap);
  }
}

bool berth::remakeFilledBuffers(Program &program,
                                const CompileOptions &options) {
  return rewriteFunctions(program, options, llvm::IsaPred<linalg::FillOp>,
                          remake);
}
