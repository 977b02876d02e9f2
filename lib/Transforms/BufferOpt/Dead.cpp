// Mark and sweep: an op is needed if it has an effect beyond local buffers, if
// a needed op takes its result or lies in it, or if it writes what a needed op
// may read. So buffers that only feed each other go too. After Cytron et al.,
// "Efficiently Computing Static Single Assignment Form", 1991, section 7.1.

#include "Analysis/Access.h"
#include "Transforms/BufferOpt/Buffers.h"
#include "Transforms/BufferOpt/Effects.h"
#include "Transforms/BufferOpt/Workshop.h"

using namespace mlir;
using namespace berth;
using namespace berth::buffers;

namespace {
class Marking {
public:
  explicit Marking(Ledger &ledger) : ledger(ledger) {
    for (Operation *op : ledger.graph.ops())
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
      return parent == ledger.graph.function();
    if (isa<memref::AllocOp, memref::AllocaOp>(op))
      return false;
    if (isa<memref::DeallocOp>(op)) {
      Buffer *buffer = ledger.bufferOf(op->getOperand(0));
      return !buffer || !buffer->isLocal();
    }
    return !onlyReadsAndWrites(op) ||
           llvm::any_of(ledger.buffersAt(op), [&](Buffer *buffer) {
             return !buffer->isLocal() &&
                    buffer->isWrittenIn({pointOf(op), pointOf(op)});
           });
  }

  Point pointOf(Operation *op) const { return ledger.graph.pointsOf(op).first; }

  void need(Operation *op) {
    if (op && op != ledger.graph.function() && needed.insert(op).second)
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
      if (Buffer *buffer = isMemRef(result) ? ledger.bufferOf(result) : nullptr;
          buffer && buffer->holder == result)
        for (Operation *free : buffer->frees)
          need(free);
    for (Buffer *buffer : ledger.buffersAt(op))
      if (buffer->isLocal() && buffer->entries.at(pointOf(op)).reads &&
          read.insert(buffer).second)
        needWriters(*buffer);
  }

  /// All but those that come last, or whose work is overwritten at once.
  void needWriters(const Buffer &buffer) {
    Block *home = buffer.home();
    bool isUnread = home->findAncestorOpInBlock(*buffer.first().op) &&
                    home->findAncestorOpInBlock(*buffer.last().op);
    Block *unreadIn = isUnread ? home : nullptr;
    for (const Entry &entry :
         llvm::reverse(llvm::make_second_range(buffer.entries))) {
      Block *block = entry.op->getBlock();
      if (entry.writes && block != unreadIn)
        need(entry.op);
      if (entry.reads)
        unreadIn = nullptr;
      else if (entry.overwrites && buffer.isAllocated() &&
               !isReadInside(buffer, entry.op))
        unreadIn = block;
    }
  }

  bool isReadInside(const Buffer &buffer, Operation *op) const {
    auto next = buffer.entries.upper_bound(pointOf(op));
    return next != buffer.entries.end() &&
           ledger.graph.pointsOf(op).contains(next->first);
  }

  Ledger &ledger;
  DenseSet<Operation *> needed;
  DenseSet<Buffer *> read;
  SmallVector<Operation *> work;
};
} // namespace

static void eraseUnneeded(Workshop &shop) {
  Marking marking(shop.ledger);
  SmallVector<Operation *> dead;
  for (Operation *op : shop.ledger.graph.ops())
    if (!marking.isNeeded(op) &&
        (op->getParentOp() == shop.ledger.graph.function() ||
         marking.isNeeded(op->getParentOp())))
      dead.push_back(op);
  for (Operation *op : dead)
    op->dropAllReferences();
  for (Operation *op : dead)
    op->erase();
  if (!dead.empty())
    shop.editor.noteChange();
}

bool berth::eraseDeadBuffers(Program &program, const CompileOptions &options) {
  return rewriteFunctions(program, options,
                          llvm::IsaPred<memref::AllocOp, memref::AllocaOp>,
                          eraseUnneeded);
}
