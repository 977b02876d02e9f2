#include "Conversion/Sequences/Elements.h"

#include "Analysis/Labels.h"
#include "Builders/CopyOps.h"
#include "Dialect/Marks.h"

using namespace mlir;
using namespace berth;
using namespace berth::sequence;

void ElementDecisions::print(Operation *op, raw_ostream &out) const {
  // Each list is in the order of its `Kind`.
  constexpr StringLiteral allocationTexts[] = {
      "is made in a new element",
      "reuses the element that it copies, if that is unique",
      "takes over the element that it copies, if that is unique and on the "
      "heap"};
  constexpr StringLiteral sourceTexts[] = {
      "shares its element", "borrows its element", "copies its element"};
  if (allocations.contains(op))
    out << "    " << labelOf(op) << ' '
        << allocationTexts[size_t(allocations.lookup(op).kind)] << '\n';
  else if (sources.contains(op))
    out << "    " << labelOf(op) << ' '
        << sourceTexts[size_t(sources.at(op).kind)] << '\n';
}

void sequence::copyWrittenElements(const Program &program,
                                   const Policy &policy) {
  ForwardAliasAnalysis analysis(program);
  SmallVector<AtOp> copied;
  SetVector<Operation *> frees;
  for (const FunctionModel &model : program.functions()) {
    for (Operation *op : model.graph->ops()) {
      auto at = dyn_cast<AtOp>(op);
      if (!at)
        continue;
      const ForwardAliases &aliases = analysis.aliasesOf(at);
      if (aliases.isConfined && aliases.writers.empty())
        frees.insert_range(aliases.frees);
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

/// Whether the container is likely to have released the element of `at` by the
/// time of `copy`. A guess is enough, since the count is tested at run time.
static bool mayBeReleasedBy(AtOp at, memref::CopyOp copy,
                            const FlowGraph &graph) {
  Value container = at.getSeq();
  Point read = graph.pointsOf(at).first, copied = graph.pointsOf(copy).first;
  bool isUsedLater = graph.mayRepeat(at, container.getParentRegion()) &&
                     at->getBlock() != container.getParentBlock();
  for (Operation *user : container.getUsers()) {
    Point point = graph.pointsOf(user).first;
    if (isa<EraseOp, UnsetOp, StoreOp>(user) && read < point && point < copied)
      return true;
    isUsedLater |= point > copied;
  }
  return !isUsedLater;
}

namespace {
class ElementDecider {
public:
  ElementDecider(const FunctionModel &model, ForwardAliasAnalysis &analysis,
                 const Policy &policy)
      : model(model), analysis(analysis), policy(policy) {}

  ElementDecisions run() {
    for (Operation *op : model.graph->ops())
      if (isa<InsertOp, StoreOp>(op))
        elements.sources[op] = sourceOf(op);
    for (Operation *op : model.graph->ops())
      if (auto copy = dyn_cast<memref::CopyOp>(op))
        tryToReuseBlock(copy);
    for (Operation *op : model.graph->ops())
      if (isa<AtOp>(op) || elements.allocations.contains(op))
        elements.aliases[op] = analysis.aliasesOf(op->getResult(0));
    return std::move(elements);
  }

private:
  bool fitsInBlock(memref::AllocOp alloc) const {
    return alloc && alloc.getType().getLayout().isIdentity() &&
           !alloc.getType().getMemorySpace() &&
           int64_t(alloc.getAlignment().value_or(1)) <= policy.alignmentIn({});
  }

  /// Whether `buffer` is dense, and is a constant or an immutable argument.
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
           marks::immutable.isOn(buffer);
  }

  ElementSource sourceOf(Operation *op) {
    Value buffer = wholeBufferOf(op->getOperand(0), *model.pointsTo);
    if (buffer.getDefiningOp<AtOp>())
      return {ElementSource::Kind::Shared, buffer};
    if (neverChanges(buffer))
      return {ElementSource::Kind::Borrowed, buffer};
    auto alloc = buffer.getDefiningOp<memref::AllocOp>();
    if (!fitsInBlock(alloc) || !analysis.aliasesOf(alloc).isConfined ||
        !analysis.isSettledAt(alloc, op))
      return {};
    elements.allocations.try_emplace(alloc);
    return {ElementSource::Kind::Shared, buffer};
  }

  /// Where `copy` first fills a new buffer from an element, has the buffer take
  /// that element's block at run time if it can.
  void tryToReuseBlock(memref::CopyOp copy) {
    auto alloc = copy.getTarget().getDefiningOp<memref::AllocOp>();
    auto at =
        wholeBufferOf(copy.getSource(), *model.pointsTo).getDefiningOp<AtOp>();
    if (!at || !fitsInBlock(alloc) || alloc->getBlock() != copy->getBlock())
      return;
    bool isUsedEarlier = llvm::any_of(alloc->getUsers(), [&](Operation *user) {
      Operation *peer = copy->getBlock()->findAncestorOpInBlock(*user);
      return peer && peer->isBeforeInBlock(copy);
    });
    if (isUsedEarlier || (!elements.allocations.contains(alloc) &&
                          !mayBeReleasedBy(at, copy, *model.graph)))
      return;
    auto kind = analysis.aliasesOf(alloc).isConfined
                    ? InPlaceAllocation::Kind::Unshared
                    : InPlaceAllocation::Kind::Taken;
    elements.allocations[alloc] = {kind, copy, at};
  }

  const FunctionModel &model;
  ForwardAliasAnalysis &analysis;
  const Policy &policy;
  ElementDecisions elements;
};
} // namespace

ElementDecisions sequence::decideElements(const FunctionModel &model,
                                          ForwardAliasAnalysis &analysis,
                                          const Policy &policy) {
  return ElementDecider(model, analysis, policy).run();
}
