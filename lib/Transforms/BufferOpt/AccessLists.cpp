#include "Transforms/BufferOpt/AccessLists.h"

#include "Analysis/Access.h"
#include "Analysis/Labels.h"
#include "Analysis/Transfers.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;
using namespace berth::bufferopt;

bool bufferopt::isViewSource(OpOperand &use) {
  // `memref.reshape` reads its shape from a second memref.
  return viewThrough(use) &&
         llvm::count_if(use.getOwner()->getOperands(), isMemRef) == 1;
}

bool bufferopt::isConditional(Operation *op) {
  return isa<scf::IfOp, scf::IndexSwitchOp, affine::AffineIfOp>(op);
}

bool TrackedBuffer::isWrittenIn(PointRange points) const {
  auto next = writes.lower_bound(points.first);
  return next != writes.end() && *next <= points.last;
}

void TrackedBuffer::addAccess(Point point, BufferAccess access) {
  if (kind == Kind::Constant)
    return;
  BufferAccess &sum =
      accesses.try_emplace(accesses.end(), point, access)->second;
  sum.reads |= access.reads;
  sum.writes |= access.writes;
  sum.overwrites = (sum.overwrites || access.overwrites) && !sum.reads;
  if (access.writes)
    writes.insert(writes.end(), point);
}

void TrackedBuffer::eraseAccesses(PointRange points) {
  accesses.erase(accesses.lower_bound(points.first),
                 accesses.upper_bound(points.last));
  writes.erase(writes.lower_bound(points.first),
               writes.upper_bound(points.last));
}

void TrackedBuffer::print(raw_ostream &os) const {
  os << "  " << (owner ? labelOf(owner) : "shared memory")
     << (isPassedOn ? ", passed on" : "") << (isReturned ? ", returned" : "")
     << "\n";
  for (const auto &[point, access] : accesses) {
    StringRef verb = access.reads ? "read" : "written";
    if (access.overwrites)
      verb = "overwritten";
    else if (access.reads && access.writes)
      verb = "read and written";
    os << "    " << verb << " by " << labelOf(access.op) << "\n";
  }
}

AccessLists::AccessLists(const FunctionModel &model,
                         const BufferAliasAnalysis &aliases)
    : model(model), graph(*model.graph), pointsTo(*model.pointsTo),
      ownership(graph, pointsTo) {
  shared = &all.emplace_back();
  constant = &all.emplace_back();
  constant->kind = TrackedBuffer::Kind::Constant;
  findExposed();
  for (Value value : pointsTo.values())
    if (pointsTo.isSource(value) || ownership.takesOwnership(value))
      track(value, aliases);
  for (Operation *op : graph.ops())
    addOp(op);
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

/// Whether no other value that is still in use has the buffer that `owner`
/// takes.
bool AccessLists::isSoleOwner(Value owner) const {
  const OriginSet &origins = pointsTo.originsOf(owner);
  // Beyond this, asking for each would take quadratic time.
  constexpr unsigned maxOrigins = 32;
  if (origins.count() > maxOrigins ||
      !llvm::all_of(origins, [&](unsigned index) {
        return pointsTo.origins()[index].isOwned();
      }))
    return false;
  Point point = graph.definitionOf(owner);
  return llvm::none_of(ownership.liveAt(point, origins), [&](Value other) {
    return other != owner && ownership.isLiveAfter(other, point) &&
           ownership.mayOwnSameInstance(other, owner);
  });
}

void AccessLists::findExposed() {
  for (auto [index, origin] : llvm::enumerate(pointsTo.origins()))
    if (origin.isExposed() || origin.freedByCall)
      exposed.set(index);

  // Only a plain free of one allocation can be taken out with its buffer.
  for (OpOperand *use : pointsTo.frees()) {
    ArrayRef<Value> freed = ownership.ownersOf(use->get());
    if (!isa<memref::DeallocOp>(use->getOwner()) || freed.size() != 1 ||
        !pointsTo.isOwnedSource(freed.front()))
      exposed.add(use->get());
  }

  SmallVector<Value> receivers;
  for (Value value : pointsTo.values()) {
    bool exposes =
        isa<BaseMemRefType>(getElementTypeOrSelf(value)) ||
        llvm::any_of(value.getUsers(), [&](Operation *user) {
          return startsTransfer(user) ||
                 isa<memref::DmaWaitOp, affine::AffineDmaWaitOp>(user) ||
                 isOutOfOrder(user, graph);
        });
    if (pointsTo.isSource(value)) {
      exposes |= !pointsTo.flowsInto(value).empty() ||
                 pointsTo.originsOf(value).count() > 1;
    } else if (ownership.takesOwnership(value)) {
      exposes = exposes || !isSoleOwner(value);
      receivers.push_back(value);
    }
    if (exposes)
      exposed.add(value);
  }
  // The origins of one owner share its list, so one exposes the others.
  for (bool changed = true; changed;) {
    changed = false;
    for (Value receiver : receivers)
      if (isExposed(receiver))
        changed |= exposed.add(receiver);
  }
}

/// Gives `owner` a list of its own if it can have one.
void AccessLists::track(Value owner, const BufferAliasAnalysis &aliases) {
  const OriginSet &origins = pointsTo.originsOf(owner);
  TrackedBuffer *&buffer = byOwner[owner] = shared;
  if (owner.getDefiningOp<memref::GetGlobalOp>()) {
    if (pointsTo.origins()[origins.front()].isConstant())
      buffer = constant;
    return;
  }
  bool isLocal = ownership.takesOwnership(owner) ||
                 owner.getDefiningOp<memref::AllocaOp>();
  if (isExposed(owner) || !(isLocal || aliases.isNoAliasArgument(owner)))
    return;
  buffer = &all.emplace_back();
  buffer->kind = isLocal ? TrackedBuffer::Kind::Local
                         : TrackedBuffer::Kind::NoAliasArgument;
  buffer->owner = owner;
  buffer->origins = origins;
  buffer->isIo = pointsTo.ioOrigins().intersects(origins);
}

void AccessLists::addAccess(Value memref, BufferAccess access) {
  SmallVector<TrackedBuffer *, 2> buffers = buffersOf(memref);
  access.overwrites = access.overwrites && buffers.size() == 1 &&
                      buffers.front()->isLocal() && isWhole(memref);
  for (TrackedBuffer *buffer : buffers)
    buffer->addAccess(graph.pointsOf(access.op).first, access);
}

void AccessLists::addOp(Operation *op) {
  Point point = graph.pointsOf(op).first;
  auto call = dyn_cast<CallOpInterface>(op);
  UnnamedEffects unnamed =
      call ? pointsTo.summaryOf(call).unnamed : unnamedEffectsOf(op);
  if (unnamed.synchronizes)
    barriers.insert(barriers.end(), point);
  if (unnamed.reads || unnamed.writes)
    shared->addAccess(point, {op, unnamed.reads, unnamed.writes});

  if (!call) {
    for (OpOperand &use : op->getOpOperands())
      if (isMemRef(use.get()))
        addUse(use);
    return;
  }
  for (auto [operand, may] :
       llvm::zip(call.getArgOperands(), pointsTo.summaryOf(call).arguments)) {
    if (!isMemRef(operand))
      continue;
    bool isAnyAccess = may.exposed || may.isKeptOrFreed();
    // An operand that the callee leaves alone must still exist at the call.
    addAccess(operand, {op, isAnyAccess || may.reads || !may.writes,
                        isAnyAccess || may.writes});
  }
}

void AccessLists::addUse(OpOperand &use) {
  Operation *op = use.getOwner();
  if (isViewSource(use) ||
      isa<memref::DimOp, memref::RankOp, SelectLikeOpInterface>(op))
    return;
  bool isForwarded = false, isPassedOn = false;
  for (const Edge &edge : graph.edgesFrom(op)) {
    for (auto [operand, input] : edge.forwarded) {
      isForwarded |= operand == &use;
      isPassedOn |= operand == &use && ownership.takesOwnership(input);
    }
  }
  if (isForwarded && !isPassedOn)
    return;
  bool isReturned = graph.isReturn(op);
  if (isPassedOn || isReturned) {
    for (TrackedBuffer *buffer : buffersOf(use.get())) {
      buffer->isPassedOn |= isPassedOn;
      buffer->isReturned |= isReturned;
    }
  }

  OperandAccess access = describeAccess(use, graph);
  if (TrackedBuffer *buffer = access.frees ? bufferOf(use.get()) : nullptr;
      buffer && buffer->isLocal())
    return buffer->frees.push_back(op);
  // Any other use that touches no bytes, such as taking an address, ties the op
  // to this very buffer. It counts as a read and a write.
  if (!access.touchesBytes() || access.stores)
    return addAccess(use.get(), {op, /*reads=*/true, /*writes=*/true});
  addAccess(use.get(), {op, access.reads, access.writes, access.overwrites});
}

SmallVector<TrackedBuffer *, 2> AccessLists::buffersOf(Value memref) const {
  SmallVector<TrackedBuffer *, 2> buffers;
  for (Value owner : ownership.ownersOf(memref)) {
    TrackedBuffer *buffer = byOwner.at(owner);
    // Long chains of replacements are shortened on the way.
    while (TrackedBuffer *next = buffer->replacedBy) {
      if (next->replacedBy)
        buffer->replacedBy = next->replacedBy;
      buffer = next;
    }
    buffers.push_back(buffer);
  }
  if (buffers.empty())
    buffers.push_back(shared);
  return buffers;
}

TrackedBuffer *AccessLists::bufferOf(Value memref) const {
  SmallVector<TrackedBuffer *, 2> buffers = buffersOf(memref);
  return llvm::all_equal(buffers) ? buffers.front() : nullptr;
}

SmallVector<TrackedBuffer *, 4> AccessLists::buffersAt(Operation *op) const {
  SmallVector<TrackedBuffer *, 4> buffers;
  auto add = [&](TrackedBuffer *buffer) {
    if (buffer->accesses.contains(graph.pointsOf(op).first) &&
        !llvm::is_contained(buffers, buffer))
      buffers.push_back(buffer);
  };
  add(shared);
  for (Value operand : op->getOperands())
    if (isMemRef(operand))
      llvm::for_each(buffersOf(operand), add);
  return buffers;
}

bool AccessLists::isWhole(Value memref) const {
  constexpr size_t maxSteps = 64;
  llvm::SmallSetVector<Value, 8> values;
  values.insert(memref);
  for (size_t i = 0; i < values.size(); ++i) {
    Value value = values[i];
    auto type = dyn_cast<MemRefType>(value.getType());
    if (!type || !type.getLayout().isIdentity() || i == maxSteps)
      return false;
    if (byOwner.contains(value))
      continue;
    if (std::optional<ViewInfo> view = viewDefining(value);
        view && view->coversSource) {
      values.insert(view->source);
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

bool AccessLists::receivesWhole(Value owner) const {
  constexpr size_t maxSteps = 32;
  llvm::SmallSetVector<Value, 8> owners;
  owners.insert(owner);
  for (size_t i = 0; i < owners.size(); ++i) {
    for (const Flow &flow : pointsTo.flowsInto(owners[i])) {
      if (i == maxSteps || !isWhole(flow.from))
        return false;
      owners.insert_range(ownership.ownersOf(flow.from));
    }
  }
  return true;
}

bool AccessLists::lastsWholeCall(Value memref) const {
  TrackedBuffer *buffer = bufferOf(memref);
  if (buffer != shared)
    return buffer && !buffer->isLocal();
  // The points-to sets do not know of views that were given another source.
  return llvm::all_of(
      pointsTo.originsOf(stripViews(memref)), [&](unsigned index) {
        Origin::Kind kind = pointsTo.origins()[index].kind;
        return kind == Origin::Kind::Argument || kind == Origin::Kind::Global;
      });
}

bool AccessLists::leadsTo(Operation *earlier, Operation *later) const {
  for (Operation *op = earlier; op != graph.function(); op = op->getParentOp())
    if (Operation *peer = op->getBlock()->findAncestorOpInBlock(*later))
      return peer != op || op == earlier || op == later;
  return false;
}

bool AccessLists::isNeededAt(const TrackedBuffer &buffer, Operation *op,
                             Point point) const {
  auto next = buffer.accesses.lower_bound(point);
  if (next != buffer.accesses.end() && !next->second.overwrites &&
      leadsTo(op, next->second.op))
    return true;
  // A loop that reads it and never writes it needs it throughout.
  Operation *loop = op->getParentOp();
  if (!isa<scf::ForOp, affine::AffineForOp>(loop))
    return false;
  PointRange points = graph.pointsOf(loop);
  auto inside = buffer.accesses.lower_bound(points.first);
  return graph.definitionOf(buffer.owner) < points.first &&
         !buffer.isWrittenIn(points) && inside != buffer.accesses.end() &&
         inside->first <= points.last;
}

bool AccessLists::isConfinedTo(const TrackedBuffer &buffer,
                               Block *block) const {
  if (buffer.accesses.empty() ||
      !block->findAncestorOpInBlock(*buffer.first().op) ||
      !block->findAncestorOpInBlock(*buffer.last().op))
    return false;
  // Either the block runs at most once for each instance of the buffer,
  Block *home = buffer.home();
  if (home == block)
    return true;
  for (Operation *parent = block->getParentOp(); isConditional(parent);
       parent = parent->getParentOp())
    if (parent->getBlock() == home)
      return true;
  // or each run of it starts by overwriting the buffer.
  Operation *op = buffer.first().op;
  return op->getBlock() == block && buffer.first().overwrites &&
         !graph.unorderedParentOf(op);
}
