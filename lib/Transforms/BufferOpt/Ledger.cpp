#include "Transforms/BufferOpt/Ledger.h"

#include "Analysis/Access.h"
#include "Analysis/Transfers.h"
#include "Dialect/Marks.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;
using namespace berth::buffers;

bool buffers::isViewed(OpOperand &use) {
  Operation *op = use.getOwner();
  return use.getOperandNumber() == 0 && isa<ViewLikeOpInterface>(op) &&
         isa<memref::MemRefDialect>(op->getDialect()) &&
         !isa<memref::ReshapeOp>(op);
}

bool buffers::isBranch(Operation *op) {
  return isa<scf::IfOp, scf::IndexSwitchOp, affine::AffineIfOp>(op);
}

bool Buffer::isWrittenIn(PointRange points) const {
  auto next = writes.lower_bound(points.first);
  return next != writes.end() && *next <= points.last;
}

void Buffer::enter(Point point, Entry entry) {
  if (kind == Kind::Constant)
    return;
  Entry &sum = entries.try_emplace(entries.end(), point, entry)->second;
  sum.reads |= entry.reads;
  sum.writes |= entry.writes;
  sum.overwrites = (sum.overwrites || entry.overwrites) && !sum.reads;
  if (entry.writes)
    writes.insert(writes.end(), point);
}

Ledger::Ledger(const FunctionModel &model, const Surroundings &surroundings,
               const CompileOptions &options)
    : model(model), graph(*model.graph), pointsTo(*model.pointsTo),
      options(options), ownership(graph, pointsTo), surroundings(surroundings) {
  shared = &all.emplace_back();
  constant = &all.emplace_back();
  constant->kind = Buffer::Kind::Constant;
  findExposed();
  for (Value value : pointsTo.values())
    if (pointsTo.isSource(value) || ownership.takesOver(value))
      open(value);
  for (Operation *op : graph.ops())
    record(op);
}

/// Whether `op` is in a region that may run at any time, or never.
static bool isOutOfOrder(Operation *op, const FlowGraph &graph) {
  if (graph.unorderedParentOf(op))
    for (Operation *parent = graph.nearestUnorderedParentOf(op); parent;
         parent = graph.nearestUnorderedParentOf(parent))
      if (!isa<linalg::LinalgOp, scf::ParallelOp, scf::ForallOp,
               affine::AffineParallelOp>(parent))
        return true;
  return !graph.isReachable(op);
}

/// Whether nothing else that is still in use has the buffer that it takes.
bool Ledger::isSoleHolder(Value holder) const {
  const OriginSet &origins = pointsTo.originsOf(holder);
  // Beyond this, asking for each would take quadratic time.
  constexpr unsigned maxOrigins = 32;
  if (origins.count() > maxOrigins ||
      !llvm::all_of(origins, [&](unsigned index) {
        return pointsTo.origins()[index].isOwned();
      }))
    return false;
  Point point = graph.definitionOf(holder);
  return llvm::none_of(ownership.liveAt(point, origins), [&](Value other) {
    return other != holder && ownership.isLiveAfter(other, point) &&
           ownership.mayShare(other, holder);
  });
}

void Ledger::findExposed() {
  for (auto [index, origin] : llvm::enumerate(pointsTo.origins()))
    if (origin.isExposed() || origin.freedByCall)
      exposed.set(index);

  for (OpOperand *use : pointsTo.frees()) {
    ArrayRef<Value> freed = ownership.ownersOf(use->get());
    if (!isa<memref::DeallocOp>(use->getOwner()) || freed.size() != 1 ||
        !pointsTo.isOwnedSource(freed.front()))
      exposed.add(use->get());
  }

  SmallVector<Value> takers;
  for (Value value : pointsTo.values()) {
    bool isExposed =
        isa<BaseMemRefType>(getElementTypeOrSelf(value)) ||
        llvm::any_of(value.getUsers(), [&](Operation *user) {
          return startsTransfer(user) ||
                 isa<memref::DmaWaitOp, affine::AffineDmaWaitOp>(user) ||
                 isOutOfOrder(user, graph);
        });
    if (pointsTo.isSource(value)) {
      isExposed |= !pointsTo.flowsInto(value).empty() ||
                   pointsTo.originsOf(value).count() > 1;
    } else if (ownership.takesOver(value)) {
      isExposed = isExposed || !isSoleHolder(value);
      takers.push_back(value);
    }
    if (isExposed)
      exposed.add(value);
  }
  for (bool changed = true; std::exchange(changed, false);)
    for (Value taker : takers)
      if (exposed.intersects(pointsTo.originsOf(taker)))
        changed |= exposed.add(taker);
}

void Ledger::open(Value holder) {
  const OriginSet &origins = pointsTo.originsOf(holder);
  Buffer *&buffer = byHolder[holder] = shared;
  if (holder.getDefiningOp<memref::GetGlobalOp>()) {
    if (pointsTo.origins()[origins.front()].isConstant())
      buffer = constant;
    return;
  }
  bool isLent = surroundings.lentArguments.contains(holder);
  if (exposed.intersects(origins) ||
      !(isLent || ownership.takesOver(holder) ||
        holder.getDefiningOp<memref::AllocaOp>()))
    return;
  buffer = &all.emplace_back();
  buffer->kind = isLent ? Buffer::Kind::Lent : Buffer::Kind::Local;
  buffer->holder = holder;
  buffer->origins = origins;
  buffer->isIo = pointsTo.ioOrigins().intersects(origins);
}

void Ledger::record(OpOperand &use, Entry entry) {
  if (entry.reads)
    read.add(use.get());
  if (entry.writes)
    written.add(use.get());
  SmallVector<Buffer *, 2> buffers = buffersOf(use.get());
  entry.overwrites = entry.overwrites && buffers.size() == 1 &&
                     buffers.front()->isLocal() && isWhole(use.get());
  for (Buffer *buffer : buffers)
    buffer->enter(graph.pointsOf(entry.op).first, entry);
}

void Ledger::recordUnnamed(Operation *op, bool reads, bool writes) {
  readsUnnamed |= reads;
  writesUnnamed |= writes;
  if (reads || writes)
    shared->enter(graph.pointsOf(op).first, {op, reads, writes});
}

/// What the interface of `op` says that it does to `memref`, or if that is
/// null, to memory that it does not name as a memref.
static Entry declaredEntry(Operation *op, Value memref) {
  auto declaring = dyn_cast<MemoryEffectOpInterface>(op);
  if (!declaring) {
    bool touches =
        memref || !op->hasTrait<OpTrait::HasRecursiveMemoryEffects>();
    return {op, touches, touches};
  }
  SmallVector<MemoryEffects::EffectInstance> effects;
  declaring.getEffects(effects);
  Entry entry{op};
  for (const MemoryEffects::EffectInstance &effect : effects) {
    Value value = effect.getValue();
    if ((value && isMemRef(value) && value != memref) ||
        isa<MemoryEffects::Allocate>(effect.getEffect()))
      continue;
    bool reads = isa<MemoryEffects::Read>(effect.getEffect());
    entry.reads |= reads || value != memref || !memref;
    entry.writes |= !reads;
  }
  if (memref && !entry.reads && !entry.writes)
    return {op, true, true};
  return entry;
}

static bool mayBeBarrier(Operation *op) {
  return !isa<MemoryEffectOpInterface>(op) &&
         !op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() &&
         !op->hasTrait<OpTrait::IsTerminator>() && !marks::counted.isOn(op);
}

void Ledger::record(Operation *op) {
  auto linalgOp = dyn_cast<linalg::LinalgOp>(op);
  const Callee *callee = calleeAt(op);
  if (callee ? callee->hasBarrier : mayBeBarrier(op))
    barriers.insert(barriers.end(), graph.pointsOf(op).first);
  if (callee)
    recordUnnamed(op, callee->readsShared, callee->writesShared);
  else if (!linalgOp && !isa<cf::AssertOp>(op)) {
    Entry unnamed = declaredEntry(op, Value());
    // A transfer touches its buffers until the wait.
    bool waits = isa<memref::DmaWaitOp, affine::AffineDmaWaitOp>(op);
    recordUnnamed(op, unnamed.reads || waits, unnamed.writes || waits);
  }

  for (OpOperand &use : op->getOpOperands()) {
    if (!isMemRef(use.get()) || isViewed(use) ||
        isa<memref::DimOp, memref::RankOp, SelectLikeOpInterface>(op))
      continue;
    bool isForwarded = false, isTaken = false;
    for (const Edge &edge : graph.edgesFrom(op)) {
      for (auto [operand, input] : edge.forwarded) {
        isForwarded |= operand == &use;
        isTaken |= operand == &use && ownership.takesOver(input);
      }
    }
    if (isForwarded && !isTaken)
      continue;
    // Asking is slow for linalg ops, which neither free nor overwrite an input.
    bool isInput = linalgOp && linalgOp.isDpsInput(&use);
    Access access = isInput ? Access::Touch : accessOf(use, graph);
    Entry entry{op, true, true};
    if (isTaken || graph.isReturn(op)) {
      entry.writes = isTaken;
      for (Buffer *buffer : buffersOf(use.get()))
        (isTaken ? buffer->isPassedOn : buffer->isReturned) = true;
    } else if (access == Access::Free) {
      if (Buffer *buffer = bufferOf(use.get()); buffer && buffer->isLocal()) {
        buffer->frees.push_back(op);
        continue;
      }
    } else if (callee) {
      const Callee::Argument &argument =
          callee->arguments[use.getOperandNumber()];
      entry = {op, argument.reads || !argument.writes, argument.writes};
    } else if (linalgOp) {
      entry.writes = !isInput;
      entry.reads = !entry.writes || linalgOp.payloadUsesValueFromOperand(&use);
    } else {
      entry = declaredEntry(op, use.get());
    }
    entry.overwrites = access == Access::Overwrite;
    record(use, entry);
  }
}

SmallVector<Buffer *, 2> Ledger::buffersOf(Value memref) const {
  SmallVector<Buffer *, 2> buffers;
  for (Value holder : ownership.ownersOf(memref)) {
    Buffer *buffer = byHolder.at(holder);
    while (Buffer *next = buffer->mergedInto) {
      if (next->mergedInto)
        buffer->mergedInto = next->mergedInto;
      buffer = next;
    }
    buffers.push_back(buffer);
  }
  if (buffers.empty())
    buffers.push_back(shared);
  return buffers;
}

Buffer *Ledger::bufferOf(Value memref) const {
  SmallVector<Buffer *, 2> buffers = buffersOf(memref);
  return llvm::all_equal(buffers) ? buffers.front() : nullptr;
}

SmallVector<Buffer *, 4> Ledger::buffersAt(Operation *op) const {
  SmallVector<Buffer *, 4> buffers;
  auto add = [&](Buffer *buffer) {
    if (buffer->entries.contains(graph.pointsOf(op).first) &&
        !llvm::is_contained(buffers, buffer))
      buffers.push_back(buffer);
  };
  add(shared);
  for (Value operand : op->getOperands())
    if (isMemRef(operand))
      llvm::for_each(buffersOf(operand), add);
  return buffers;
}

bool Ledger::isWhole(Value memref) const {
  constexpr size_t maxSteps = 64;
  llvm::SmallSetVector<Value, 8> values;
  values.insert(memref);
  for (size_t i = 0; i < values.size(); ++i) {
    Value value = values[i];
    auto type = dyn_cast<MemRefType>(value.getType());
    if (!type || !type.getLayout().isIdentity() || i == maxSteps)
      return false;
    if (byHolder.contains(value))
      continue;
    if (isa_and_nonnull<memref::CastOp, memref::CollapseShapeOp,
                        memref::ExpandShapeOp>(value.getDefiningOp())) {
      values.insert(value.getDefiningOp()->getOperand(0));
      continue;
    }
    for (const Flow &flow : pointsTo.flowsInto(value)) {
      if (!flow.edge)
        return false;
      values.insert(flow.from);
    }
  }
  return true;
}

bool Ledger::isGiven(Value memref) const {
  Buffer *buffer = bufferOf(memref);
  if (buffer != shared)
    return buffer && !buffer->isLocal();
  // The model does not know of views that have been given another source.
  while (Operation *op = memref.getDefiningOp()) {
    if (!op->getNumOperands() || !isViewed(op->getOpOperand(0)))
      break;
    memref = op->getOperand(0);
  }
  return llvm::all_of(pointsTo.originsOf(memref), [&](unsigned index) {
    Origin::Kind kind = pointsTo.origins()[index].kind;
    return kind == Origin::Kind::Argument || kind == Origin::Kind::Global;
  });
}

bool Ledger::leadsTo(Operation *earlier, Operation *later) const {
  for (Operation *op = earlier; op != graph.function(); op = op->getParentOp())
    if (Operation *peer = op->getBlock()->findAncestorOpInBlock(*later))
      return peer != op || op == earlier || op == later;
  return false;
}

bool Ledger::isNeededAt(const Buffer &buffer, Operation *op,
                        Point point) const {
  auto next = buffer.entries.lower_bound(point);
  if (next != buffer.entries.end() && !next->second.overwrites &&
      leadsTo(op, next->second.op))
    return true;
  // A loop that reads it and never writes it needs it throughout.
  Operation *loop = op->getParentOp();
  if (!isa<scf::ForOp, affine::AffineForOp>(loop))
    return false;
  PointRange points = graph.pointsOf(loop);
  auto inside = buffer.entries.lower_bound(points.first);
  return graph.definitionOf(buffer.holder) < points.first &&
         !buffer.isWrittenIn(points) && inside != buffer.entries.end() &&
         inside->first <= points.last;
}
