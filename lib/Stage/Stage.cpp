#include "Stage/Stage.h"

#include "Analysis/Access.h"
#include "Analysis/Sizes.h"
#include "Stage/Decide.h"
#include "Stage/Distribute.h"
#include "Stage/Rewrite.h"
#include "Stage/Runs.h"

#include <set>

using namespace mlir;
using namespace berth;
using namespace berth::staging;

constexpr int64_t maxCapacity = int64_t(1) << 40;
/// Loops are split only to lower the cost to this share.
constexpr double worthSplitting = 0.98;

Attribute berth::scratchpadSpace(MLIRContext *context) {
  return Builder(context).getI64IntegerAttr(1);
}

namespace {
/// One form of a run, and the best way to stage that.
struct Candidate {
  Candidate(const Run &run, Provenance &provenance,
            SymbolTableCollection &symbols)
      : draft(run), provenance(provenance), symbols(symbols) {
    analyse();
  }

  void analyse() {
    nest.emplace(draft, symbols);
    guard = separateArrays(*nest, provenance);
    decider.emplace(*nest);
  }

  /// From the innermost loops out. Says whether it split any.
  bool distribute() {
    size_t depth = 0;
    for (const staging::Access &access : nest->accesses)
      depth = std::max(depth, access.loops.size());
    bool isChanged = false;
    while (depth--) {
      if (!staging::distribute(*nest, depth))
        continue;
      isChanged = true;
      analyse();
    }
    return isChanged;
  }

  Draft draft;
  Provenance &provenance;
  SymbolTableCollection &symbols;
  std::optional<Nest> nest;
  Guard guard;
  std::optional<Decider> decider;
  Decision decision;
};

/// One remark for each array and reason.
class SlowRemarks {
public:
  SlowRemarks(const Nest &nest, const Decision &decision)
      : nest(nest), isStaged(nest.accesses.size()) {
    mark(decision);
    visit(nest.nodes, nullptr);
  }

private:
  void mark(const Decision &decision) {
    for (const Level &level : decision.levels)
      for (const StagingBuffer &buffer : level.buffers)
        for (unsigned access : buffer.group->accesses)
          isStaged.set(access);
    for (const auto &inner : decision.inner)
      mark(*inner);
  }

  void visit(ArrayRef<Node> nodes, const Node *loop) {
    for (const Node &node : nodes) {
      for (const std::vector<Node> &block : node.blocks)
        visit(block, node.loop ? &node : loop);
      if (node.barrier == node.op && touchesArrays(node.op))
        emitRemark(node.op->getLoc())
            << "this '" << node.op->getName() << "' stays in slow memory: "
            << "only loads and stores in 'for' and 'if' are staged";
      if (node.blocks.empty() && !node.barrier && !isStaged[node.firstAccess])
        remark(node, loop);
    }
  }

  static bool touchesArrays(Operation *op) {
    return !isa<CallOpInterface, memref::DeallocOp>(op) &&
           op->walk([](Operation *inner) {
               return llvm::any_of(inner->getOperands(), isMemRef)
                          ? WalkResult::interrupt()
                          : WalkResult::advance();
             }).wasInterrupted();
  }

  void remark(const Node &node, const Node *loop) {
    const staging::Access &access = nest.accesses[node.firstAccess];
    const Array &array = nest.arrays[access.array];
    if (array.type.getMemorySpace() == scratchpadSpace(node.op->getContext()))
      return;
    std::string reason = array.obstacle.str();
    if (reason.empty())
      reason = loop ? nest.obstacleAround(*loop) : "it is in no loop";
    if (reason.empty() &&
        llvm::any_of(access.subscripts, [&](const Form &subscript) {
          return llvm::any_of(subscript.terms(), [&](Form::Term term) {
            const VariableInfo &info = nest.variables[term.first];
            return !info.loop && info.position >= loop->position;
          });
        }))
      reason = "a subscript is not linear, and all that it may reach does not "
               "fit or is not worth moving";
    if (reason.empty())
      reason = "it does not fit beside the others, or is not worth moving";
    if (said.emplace(access.array, reason).second)
      emitRemark(node.op->getLoc())
          << "this " << (access.isWrite ? "store to " : "load from ")
          << array.type << " stays in slow memory: " << reason;
  }

  const Nest &nest;
  llvm::BitVector isStaged;
  std::set<std::pair<unsigned, std::string>> said;
};
} // namespace

/// None if no room would do.
static std::optional<int64_t> leastRoom(Decider &decider, Room room) {
  auto suffices = [&](int64_t bytes) {
    return !decider.decide({bytes, room.alignment}).isEmpty();
  };
  if (!suffices(maxCapacity))
    return std::nullopt;
  int64_t low = room.bytes, high = room.taken(room.bytes + 1);
  for (; !suffices(high); high = std::min(2 * high, maxCapacity))
    low = high;
  while (high - low > room.alignment) {
    int64_t middle = room.taken(low + (high - low) / 2);
    if (middle >= high)
      break;
    (suffices(middle) ? high : low) = middle;
  }
  return high;
}

std::optional<Shortfall> berth::stage(ModuleOp module, const Policy &policy,
                                      int64_t capacity) {
  Program program(module);
  Provenance provenance(program);
  SymbolTableCollection &symbols = program.symbolTables();
  std::vector<Run> runs = findRuns(program, capacity);
  bool stagesAny = false;
  std::optional<Shortfall> shortfall;
  for (const Run &run : runs) {
    Candidate whole(run, provenance, symbols), split(run, provenance, symbols);
    Room room{std::clamp<int64_t>(capacity, 0, maxCapacity),
              policy.alignmentIn(scratchpadSpace(module.getContext()))};
    DataLayout layout = DataLayout::closest(run.front());
    SmallVector<Type> types{Builder(module).getI32Type()};
    for (const Array &array : whole.nest->arrays)
      types.push_back(array.type.getElementType());
    for (Type type : types)
      if (std::optional<ElementLayout> element = elementLayout(type, layout))
        room.alignment = std::max(room.alignment, element->alignment);

    Candidate *best = &whole;
    whole.decision = whole.decider->decide(room);
    if (split.distribute()) {
      split.decision = split.decider->decide(room);
      if (split.decision.cost < worthSplitting * whole.decision.cost)
        best = &split;
    }
    SlowRemarks remarks(*best->nest, best->decision);
    if (best->decision.isEmpty()) {
      if (auto bytes = stagesAny ? std::nullopt : leastRoom(*whole.decider, room);
          bytes && (!shortfall || *bytes < shortfall->bytes))
        shortfall = {run.front()->getLoc(), *bytes};
      continue;
    }
    stagesAny = true;
    if (!best->guard.isEmpty())
      emitRemark(run.front()->getLoc())
          << "this '" << run.front()->getName() << "' stays in slow memory "
          << "whenever its arrays overlap, which is tested as it starts";
    rewrite(*best->nest, best->decision, policy);
    best->draft.commit([&](IndexWriter &out) { return best->guard.write(out); });
  }
  return stagesAny ? std::nullopt : shortfall;
}
