// Erases the ops that only serve local buffers which nothing needs.
//
//     %a = memref.alloc()
//     linalg.fill outs(%a)             ->      (nothing)
//     memref.dealloc %a
//
// Mark and sweep: an op is needed if it has an effect beyond local buffers, if
// a needed op takes its result or lies in it, or if it writes what a needed op
// may read. So buffers that only feed each other go too. After Cytron et al.,
// "Efficiently Computing Static Single Assignment Form", 1991, section 7.1.

#include "Analysis/Access.h"
#include "Transforms/BufferOpt/BufferOpt.h"
#include "Transforms/BufferOpt/Effects.h"
#include "Transforms/BufferOpt/RewriteContext.h"
#include "Transforms/BufferOpt/Tracing.h"

using namespace mlir;
using namespace berth;
using namespace berth::bufferopt;

namespace {
/// The mark phase.
class NeededOps {
public:
  explicit NeededOps(AccessLists &lists) : lists(lists) {
    for (Operation *op : lists.graph.ops())
      if (isNeededInItself(op))
        need(op);
    while (!work.empty())
      visit(work.pop_back_val());
  }

  bool isNeeded(Operation *op) const { return needed.contains(op); }

private:
  bool isNeededInItself(Operation *op) const {
    Operation *parent = op->getParentOp();
    if (endsBlock(op))
      return parent == lists.graph.function();
    if (isa<memref::AllocOp, memref::AllocaOp>(op))
      return false;
    if (isa<memref::DeallocOp>(op)) {
      TrackedBuffer *buffer = lists.bufferOf(op->getOperand(0));
      return !buffer || !buffer->isLocal();
    }
    return !onlyReadsAndWrites(op) ||
           llvm::any_of(lists.buffersAt(op), [&](TrackedBuffer *buffer) {
             return !buffer->isLocal() &&
                    buffer->isWrittenIn({pointOf(op), pointOf(op)});
           });
  }

  Point pointOf(Operation *op) const { return lists.graph.pointsOf(op).first; }

  void need(Operation *op) {
    if (op && op != lists.graph.function() && needed.insert(op).second)
      work.push_back(op);
  }

  void visit(Operation *op) {
    need(op->getParentOp());
    for (Value operand : op->getOperands())
      need(operand.getDefiningOp());
    for (Region &region : op->getRegions())
      for (Block &block : region)
        if (!block.empty())
          need(&block.back());
    for (Value result : op->getResults())
      if (TrackedBuffer *buffer =
              isMemRef(result) ? lists.bufferOf(result) : nullptr;
          buffer && buffer->owner == result)
        for (Operation *free : buffer->frees)
          need(free);
    for (TrackedBuffer *buffer : lists.buffersAt(op))
      if (buffer->isLocal() && buffer->accesses.at(pointOf(op)).reads &&
          read.insert(buffer).second)
        needWriters(*buffer);
  }

  /// Marks the writers of `buffer`, but for those that no read follows in their
  /// block, either at the end of the buffer's scope or before an overwrite.
  void needWriters(const TrackedBuffer &buffer) {
    Block *home = buffer.home();
    bool staysInHome = home->findAncestorOpInBlock(*buffer.first().op) &&
                       home->findAncestorOpInBlock(*buffer.last().op);
    // Going backwards, the block in which a write would not be read.
    Block *unreadIn = staysInHome ? home : nullptr;
    for (const BufferAccess &access :
         llvm::reverse(llvm::make_second_range(buffer.accesses))) {
      Block *block = access.op->getBlock();
      if (access.writes && block != unreadIn)
        need(access.op);
      if (access.reads)
        unreadIn = nullptr;
      else if (access.overwrites && buffer.isAllocated() &&
               !isReadInside(buffer, access.op))
        unreadIn = block;
    }
  }

  bool isReadInside(const TrackedBuffer &buffer, Operation *op) const {
    auto next = buffer.accesses.upper_bound(pointOf(op));
    return next != buffer.accesses.end() &&
           lists.graph.pointsOf(op).contains(next->first);
  }

  AccessLists &lists;
  DenseSet<Operation *> needed;
  DenseSet<TrackedBuffer *> read;
  SmallVector<Operation *> work;
};
} // namespace

static void eraseUnneeded(RewriteContext &context) {
  NeededOps neededOps(context.lists);
  SmallVector<Operation *> dead;
  for (Operation *op : context.lists.graph.ops())
    if (!neededOps.isNeeded(op) &&
        (op->getParentOp() == context.lists.graph.function() ||
         neededOps.isNeeded(op->getParentOp())))
      dead.push_back(op);
  for (Operation *op : dead) {
    RewriteAttempt{"erase dead op", op}.accept();
    op->dropAllReferences();
  }
  for (Operation *op : dead)
    op->erase();
  if (!dead.empty())
    context.editor.noteChange();
}

ChangedFunctions bufferopt::eraseDeadBuffers(const RewriteScope &scope) {
  return rewriteFunctions(
      scope, llvm::IsaPred<memref::AllocOp, memref::AllocaOp>, eraseUnneeded);
}
