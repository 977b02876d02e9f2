#include "Conversion/Bufferize/Workarounds/Sharing.h"

#include "Conversion/Bufferize/Copies.h"
#include "mlir/Analysis/CallGraph.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/SCCIterator.h"

using namespace mlir;
using namespace berth;

// Up to a point, sharing is worth keeping, since it lets ops work in place.
constexpr unsigned maxChain = 64, maxUsesOfEmpty = 128, maxUses = 256;
/// The size of the parts into which a chain or a set of uses is split.
constexpr unsigned partSize = 16;

namespace {
struct Link {
  Value tensor;
  /// The earlier links whose buffer this tensor may have.
  SmallVector<size_t, 1> sources = {};
  /// Whether the tensor may be less than all of that buffer, so that a copy of
  /// it would stay.
  bool isSlice = false;
  /// The number of links on the longest chain up to the tensor, and from it on.
  unsigned before = 1, after = 1;
  /// Whether its buffer may leave a function, or an iteration of a loop.
  bool leaves = false;
};

/// Says whether a call may return the buffer of an operand.
using MayReturn = function_ref<bool(func::CallOp, unsigned operand)>;

/// The tensors of a function, each after those that it may be a view of.
class Chains {
public:
  Chains(func::FuncOp function, MayReturn mayReturn)
      : mayReturn(mayReturn), state(options) {
    function.walk([&](Operation *op, const WalkStage &stage) {
      if (stage.isBeforeAllRegions())
        for (Region &region : op->getRegions())
          for (Block &block : region)
            llvm::for_each(block.getArguments(), [&](Value v) { add(v); });
      if (stage.isAfterAllRegions())
        llvm::for_each(op->getResults(), [&](Value v) { add(v); });
    });
    for (Link &link : llvm::reverse(links)) {
      link.leaves |= llvm::any_of(link.tensor.getUsers(), isExit);
      for (size_t source : link.sources) {
        links[source].after = std::max(links[source].after, link.after + 1);
        links[source].leaves |= link.leaves;
      }
    }
  }

  bool leaves(Value tensor) const {
    auto found = indices.find(tensor);
    return found != indices.end() && links[found->second].leaves;
  }

  /// Whether the buffer may leave by way of `use`.
  bool leavesBy(OpOperand &use) const {
    Operation *user = use.getOwner();
    if (user->hasTrait<OpTrait::IsTerminator>())
      return isExit(user) ||
             leaves(user->getParentOp()->getResult(use.getOperandNumber()));
    return llvm::any_of(user->getResults(), [&](Value result) {
      return leaves(result) && llvm::is_contained(usesBehind(result), &use);
    });
  }

  std::vector<Link> links;

private:
  static bool isExit(Operation *op) {
    return op->hasTrait<OpTrait::IsTerminator>() &&
           !isa<scf::IfOp>(op->getParentOp());
  }

  /// Returns the uses whose buffer `tensor` may have.
  SmallVector<OpOperand *> usesBehind(Value tensor) const {
    SmallVector<OpOperand *> uses;
    if (auto call = tensor.getDefiningOp<func::CallOp>()) {
      for (OpOperand &use : call->getOpOperands())
        if (mayReturn(call, use.getOperandNumber()))
          uses.push_back(&use);
    } else if (tensor.getDefiningOp()) {
      for (const auto &alias : state.getAliasingOpOperands(tensor))
        uses.push_back(alias.opOperand);
    }
    return uses;
  }

  void add(Value tensor) {
    if (!isa<TensorType>(tensor.getType()))
      return;
    Link link{tensor};
    for (OpOperand *use : usesBehind(tensor)) {
      auto found = indices.find(use->get());
      if (found == indices.end() || use->get().getDefiningOp<tensor::EmptyOp>())
        continue;
      const Link &source = links[found->second];
      link.sources.push_back(found->second);
      link.isSlice |=
          source.isSlice || isa<tensor::ExtractSliceOp>(use->getOwner());
      link.before = std::max(link.before, source.before + 1);
    }
    indices[tensor] = links.size();
    links.push_back(std::move(link));
  }

  MayReturn mayReturn;
  bufferization::BufferizationOptions options;
  bufferization::AnalysisState state;
  DenseMap<Value, size_t> indices;
};
} // namespace

/// Gives each part of `uses` a tensor of its own, from `make`.
static void dealOut(ArrayRef<OpOperand *> uses, function_ref<Value()> make) {
  Value part;
  for (auto [index, use] : llvm::enumerate(uses)) {
    if (index % partSize == 0)
      part = make();
    use->set(part);
  }
}

static bool isRemade(Value tensor) {
  Operation *op = tensor.getDefiningOp();
  return op &&
         (isa<tensor::EmptyOp>(op) || op->hasTrait<OpTrait::ConstantLike>());
}

/// Gives each part of the uses a read-only tensor of one buffer. The analysis
/// cannot tell that they are one, so nothing else may have that buffer, and it
/// may not leave. Returns whether that took a copy.
static bool shareReadOnly(const Link &link, ArrayRef<OpOperand *> uses) {
  Value tensor = link.tensor;
  OpBuilder builder(tensor.getContext());
  builder.setInsertionPointAfterValue(tensor);
  bool isOwn = isa<BlockArgument>(tensor) && !link.leaves &&
               isa<func::FuncOp>(tensor.getParentBlock()->getParentOp());
  Value buffer = bufferization::ToBufferOp::create(
      builder, tensor.getLoc(), denseTypeOf(tensor),
      isOwn ? tensor : copyOfTensor(builder, tensor), /*read_only=*/true);
  dealOut(uses, [&] {
    return bufferization::ToTensorOp::create(builder, tensor.getLoc(),
                                             tensor.getType(), buffer,
                                             /*restrict=*/true);
  });
  return !isOwn;
}

/// Whether a copy could undo a promise of where a tensor lies.
static bool fixesPlace(Operation *op) {
  if (auto alloc = dyn_cast<bufferization::AllocTensorOp>(op))
    return alloc.getMemorySpace().has_value();
  if (auto tensor = dyn_cast<bufferization::ToTensorOp>(op)) {
    auto type = dyn_cast<BaseMemRefType>(tensor.getBuffer().getType());
    return !type || type.getMemorySpace();
  }
  return isa<bufferization::MaterializeInDestinationOp>(op) &&
         op->getNumResults();
}

static bool mayCopy(const Link &link) {
  auto argument = dyn_cast<BlockArgument>(link.tensor);
  return isa<RankedTensorType>(link.tensor.getType()) &&
         (!argument || isa<func::FuncOp, scf::ForOp, scf::WhileOp>(
                           argument.getOwner()->getParentOp()));
}

static bool limitSharingIn(func::FuncOp function, const Chains &chains) {
  bool isFixed = function
                     .walk([](Operation *op) {
                       return fixesPlace(op) ? WalkResult::interrupt()
                                             : WalkResult::advance();
                     })
                     .wasInterrupted();
  bool copies = false;
  std::vector<unsigned> sinceCut(chains.links.size());
  for (auto [link, length] : llvm::zip(chains.links, sinceCut)) {
    Value tensor = link.tensor;
    OpBuilder builder(function.getContext());
    builder.setInsertionPointAfterValue(tensor);
    auto uses = llvm::to_vector(llvm::make_pointer_range(tensor.getUses()));
    for (size_t source : link.sources)
      length = std::max(length, sinceCut[source] + 1);

    if (isRemade(tensor)) {
      if (uses.size() > maxUsesOfEmpty)
        dealOut(uses, [&] {
          return builder.clone(*tensor.getDefiningOp())->getResult(0);
        });
    } else if (isFixed || !mayCopy(link)) {
      continue;
    } else if (uses.size() > maxUses) {
      llvm::erase_if(uses,
                     [&](OpOperand *use) { return chains.leavesBy(*use); });
      copies |= !uses.empty() && shareReadOnly(link, uses);
    } else if (link.before + link.after > maxChain && link.after > 1 &&
               length >= (link.isSlice ? maxChain : partSize)) {
      giveUsersCopy(tensor);
      length = 0;
      copies = true;
    }
  }
  return copies;
}

bool berth::limitSharing(ModuleOp module) {
  SymbolTableCollection symbols;
  DenseSet<Value> staying;
  auto mayReturn = [&](func::CallOp call, unsigned operand) {
    auto callee = symbols.lookupNearestSymbolFrom<func::FuncOp>(
        call, call.getCalleeAttr());
    return !callee || callee.isExternal() ||
           !staying.contains(callee.getArgument(operand));
  };
  bool copies = false;
  const CallGraph calls(module);
  for (auto cycle = llvm::scc_begin(&calls); !cycle.isAtEnd(); ++cycle) {
    for (const CallGraphNode *node : *cycle) {
      auto function = node->isExternal()
                          ? nullptr
                          : dyn_cast<func::FuncOp>(
                                node->getCallableRegion()->getParentOp());
      if (!function)
        continue;
      Chains chains(function, mayReturn);
      copies |= limitSharingIn(function, chains);
      for (Value argument : function.getArguments())
        if (!chains.leaves(argument))
          staying.insert(argument);
    }
  }
  return copies;
}
