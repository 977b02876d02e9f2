#include "Transforms/Boundary/Alignments.h"

#include "Analysis/Access.h"
#include "Analysis/Program.h"
#include "Analysis/Sizes/ByteSize.h"
#include "Transforms/Boundary/AlignmentAssumptions.h"
#include "Transforms/Boundary/StaticOffsets.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace berth;

namespace {
/// An alignment on its way back to a buffer.
struct NeededAlignment {
  /// What the address needs that lies `distance` bytes before this one. An
  /// unknown distance is taken to be a multiple of `bytes`.
  NeededAlignment before(std::optional<int64_t> distance) const {
    if (!remainder || !distance)
      return {bytes, std::nullopt};
    return {bytes, (*remainder - *distance) & (bytes - 1)};
  }

  /// Of two needs that one address can meet, the stronger implies the other.
  bool isStrongerThan(const NeededAlignment &other) const {
    return rank() > other.rank();
  }

  int64_t bytes = 1;
  /// The remainder, or none after an offset that is not constant.
  std::optional<int64_t> remainder = 0;

private:
  std::tuple<bool, int64_t, bool> rank() const {
    return {remainder.value_or(0) != 0, bytes, remainder.has_value()};
  }
};

/// A memref, and whether it was reached from the result of one call. What that
/// caller assumes says nothing of the arguments that other callers pass.
using TracedMemRef = llvm::PointerIntPair<Value, 1, bool>;

/// Carries assumptions and exposure backward, to a fixed point.
class AlignmentTracer {
public:
  explicit AlignmentTracer(ModuleOp module)
      : module(module), found(findAlignmentAssumptions(module, symbols)) {}

  DenseMap<TracedMemRef, NeededAlignment> traceNeeds() {
    SmallVector<std::pair<TracedMemRef, NeededAlignment>> work;
    for (auto [memref, bytes, offset] : found.assumptions)
      work.emplace_back(TracedMemRef(memref),
                        NeededAlignment{bytes}.before(offset));
    DenseMap<TracedMemRef, NeededAlignment> needs;
    while (!work.empty()) {
      auto [traced, need] = work.pop_back_val();
      NeededAlignment &known = needs[traced];
      if (!need.isStrongerThan(known) ||
          found.tested.contains(traced.getPointer()))
        continue;
      known = need;
      forEachSource(traced,
                    [&](TracedMemRef source, std::optional<int64_t> distance) {
                      work.emplace_back(source, need.before(distance));
                    });
    }
    return needs;
  }

  SetVector<TracedMemRef> traceExposure() {
    SetVector<TracedMemRef> exposed;
    for (Value memref : found.exposed)
      exposed.insert(TracedMemRef(memref));
    for (size_t i = 0; i < exposed.size(); ++i)
      forEachSource(exposed[i],
                    [&](TracedMemRef source, std::optional<int64_t>) {
                      exposed.insert(source);
                    });
    return exposed;
  }

private:
  /// Takes a source, and the distance from its first element to the memref's.
  using SourceVisitor =
      function_ref<void(TracedMemRef, std::optional<int64_t>)>;

  /// Visits each memref that `traced` may be made from in one step.
  void forEachSource(TracedMemRef traced, SourceVisitor visit) {
    if (!program)
      program.emplace(module);
    Value value = traced.getPointer();
    bool isOfOneCall = traced.getInt();
    const FunctionModel *model = program->modelAround(value);
    if (!model)
      return;
    for (const Flow &flow : model->pointsTo->flowsInto(value))
      visit(TracedMemRef(flow.from, isOfOneCall),
            distanceOfFirstElements(flow.from, value));
    if (auto result = dyn_cast<OpResult>(value))
      forEachLoadedOrReturned(result, visit);
    else if (!isOfOneCall)
      forEachPassed(cast<BlockArgument>(value), *model, visit);
  }

  void forEachLoadedOrReturned(OpResult result, SourceVisitor visit) {
    if (takesMemRefOf(result.getOwner(), result.getType()))
      for (Value entry : found.stored.lookup(result.getType()))
        visit(TracedMemRef(entry), 0);
    auto call = dyn_cast<func::CallOp>(result.getOwner());
    if (auto callee = dyn_cast_if_present<func::FuncOp>(
            call ? call.resolveCallableInTable(&symbols) : nullptr))
      for (func::ReturnOp exit : callee.getOps<func::ReturnOp>())
        visit(TracedMemRef(exit.getOperand(result.getResultNumber()), true), 0);
  }

  void forEachPassed(BlockArgument argument, const FunctionModel &model,
                     SourceVisitor visit) {
    FunctionOpInterface function = model.function;
    if (argument.getOwner() != &function.front())
      return;
    auto visitOperand = [&](CallOpInterface call) {
      if (call.getArgOperands().getTypes() == function.getArgumentTypes())
        visit(TracedMemRef(call.getArgOperands()[argument.getArgNumber()]), 0);
    };
    for (Operation *call : model.calls)
      visitOperand(cast<CallOpInterface>(call));
    if (model.referencedOtherwise)
      llvm::for_each(found.indirectCalls, visitOperand);
  }

  ModuleOp module;
  SymbolTableCollection symbols;
  AlignmentAssumptions found;
  /// Built on first use, since most programs assume nothing.
  std::optional<Program> program;
};
} // namespace

AssumedAlignments::AssumedAlignments(ModuleOp module) {
  AlignmentTracer tracer(module);
  DenseMap<TracedMemRef, NeededAlignment> needs = tracer.traceNeeds();
  for (TracedMemRef traced : llvm::make_first_range(needs)) {
    Value memref = traced.getPointer();
    NeededAlignment own = needs.lookup(TracedMemRef(memref));
    NeededAlignment ofCall = needs.lookup(TracedMemRef(memref, true));
    NeededAlignment need = ofCall.isStrongerThan(own) ? ofCall : own;
    alignments[memref] = {need.bytes, need.remainder.value_or(0)};
  }
  for (TracedMemRef traced : tracer.traceExposure())
    exposed.insert(traced.getPointer());
}

/// Raises the alignment of `op`, if it is an allocation or a global.
static void raiseAlignment(Operation *op, int64_t bytes) {
  TypeSwitch<Operation *>(op)
      .Case<memref::AllocOp, memref::AllocaOp, memref::GlobalOp>(
          [&](auto buffer) {
            // Without the attribute, it has the alignment of its elements.
            std::optional<ElementLayout> element = elementLayout(
                buffer.getType().getElementType(), DataLayout::closest(op));
            int64_t current = buffer.getAlignment().value_or(
                element ? element->alignment : 1);
            if (bytes > current)
              buffer.setAlignment(bytes);
          });
}

void berth::alignAsAssumed(ModuleOp module) {
  SymbolTableCollection symbols;
  for (auto [traced, need] : AlignmentTracer(module).traceNeeds()) {
    Operation *op = traced.getPointer().getDefiningOp();
    if (auto get = dyn_cast_if_present<memref::GetGlobalOp>(op))
      op = symbols.lookupNearestSymbolFrom(get, get.getNameAttr());
    if (op && !need.remainder.value_or(0))
      raiseAlignment(op, need.bytes);
  }
}
