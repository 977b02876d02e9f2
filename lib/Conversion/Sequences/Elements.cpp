#include "Conversion/Sequences/Elements.h"

#include "Builders/Duplicate.h"

using namespace mlir;
using namespace berth;
using namespace berth::sequence;

void sequence::isolateViews(const Program &program, const Policy &policy) {
  Spreads spreads(program);
  SmallVector<AtOp> copied;
  SetVector<Operation *> frees;
  for (const FunctionModel &model : program.functions()) {
    for (Operation *op : model.graph->ops()) {
      auto at = dyn_cast<AtOp>(op);
      if (!at)
        continue;
      const Spread &spread = spreads.of(at);
      if (spread.isConfined && spread.writers.empty())
        frees.insert_range(spread.frees);
      else
        copied.push_back(at);
    }
  }
  for (Operation *op : frees)
    op->erase();
  for (AtOp at : copied) {
    SmallVector<OpOperand *> uses(llvm::make_pointer_range(at->getUses()));
    OpBuilder builder(at->getNextNode());
    Value copy = duplicate(builder, at.getLoc(), at, policy);
    for (OpOperand *use : uses)
      use->set(copy);
  }
}

/// Whether the row may well have let go of the element of `at` by `copy`. It is
/// only a guess: the box is asked at run time.
static bool mayBeLetGo(AtOp at, memref::CopyOp copy, const FlowGraph &graph) {
  Value row = at.getSeq();
  Point read = graph.pointsOf(at).first, copied = graph.pointsOf(copy).first;
  bool isUsedLater = graph.mayRepeat(at, row.getParentRegion()) &&
                     at->getBlock() != row.getParentBlock();
  for (Operation *user : row.getUsers()) {
    Point point = graph.pointsOf(user).first;
    if (isa<EraseOp, UnsetOp, StoreOp>(user) && read < point && point < copied)
      return true;
    isUsedLater |= point > copied;
  }
  return !isUsedLater;
}

namespace {
class Decider {
public:
  Decider(const FunctionModel &model, Spreads &spreads,
          const SteadyArguments &steady, const Policy &policy)
      : model(model), spreads(spreads), steady(steady), policy(policy) {}

  Elements run() {
    for (Operation *op : model.graph->ops())
      if (isa<InsertOp, StoreOp>(op))
        elements.sources[op] = sourceOf(op);
    for (Operation *op : model.graph->ops())
      if (auto copy = dyn_cast<memref::CopyOp>(op))
        tryToMove(copy);
    for (Operation *op : model.graph->ops())
      if (isa<AtOp>(op) || elements.births.contains(op))
        elements.spreads[op] = spreads.of(op->getResult(0));
    return std::move(elements);
  }

private:
  bool fitsBox(memref::AllocOp alloc) const {
    return alloc && alloc.getType().getLayout().isIdentity() &&
           !alloc.getType().getMemorySpace() &&
           int64_t(alloc.getAlignment().value_or(1)) <= policy.alignmentIn({});
  }

  bool neverChanges(Value buffer) const {
    auto type = dyn_cast<MemRefType>(buffer.getType());
    ArrayRef<unsigned> origins = model.pointsTo->originsAt(buffer);
    if (!type || !type.getLayout().isIdentity() || type.getMemorySpace() ||
        origins.size() != 1)
      return false;
    const Origin &origin = model.pointsTo->origins()[origins.front()];
    if (buffer.getDefiningOp<memref::GetGlobalOp>())
      return origin.isConstant();
    return origin.kind == Origin::Kind::Argument &&
           steady.contains(
               {model.function, cast<BlockArgument>(buffer).getArgNumber()});
  }

  Source sourceOf(Operation *put) {
    Value buffer = wholeBufferOf(put->getOperand(0), *model.pointsTo);
    if (buffer.getDefiningOp<AtOp>())
      return {Source::Kind::Shared, buffer};
    if (neverChanges(buffer))
      return {Source::Kind::Lent, buffer};
    auto alloc = buffer.getDefiningOp<memref::AllocOp>();
    if (!fitsBox(alloc) || !spreads.of(alloc).isConfined ||
        !spreads.isSettledAt(alloc, put))
      return {};
    elements.births.try_emplace(alloc);
    return {Source::Kind::Shared, buffer};
  }

  void tryToMove(memref::CopyOp copy) {
    auto alloc = copy.getTarget().getDefiningOp<memref::AllocOp>();
    auto at =
        wholeBufferOf(copy.getSource(), *model.pointsTo).getDefiningOp<AtOp>();
    if (!at || !fitsBox(alloc) || alloc->getBlock() != copy->getBlock() ||
        llvm::any_of(alloc->getUsers(), [&](Operation *user) {
          Operation *peer = copy->getBlock()->findAncestorOpInBlock(*user);
          return peer && peer->isBeforeInBlock(copy);
        }))
      return;
    if (elements.births.contains(alloc) || mayBeLetGo(at, copy, *model.graph))
      elements.births[alloc] = {spreads.of(alloc).isConfined
                                    ? Birth::Kind::Unshared
                                    : Birth::Kind::Taken,
                                copy, at};
  }

  const FunctionModel &model;
  Spreads &spreads;
  const SteadyArguments &steady;
  const Policy &policy;
  Elements elements;
};
} // namespace

Elements sequence::decideElements(const FunctionModel &model, Spreads &spreads,
                                  const SteadyArguments &steady,
                                  const Policy &policy) {
  return Decider(model, spreads, steady, policy).run();
}
