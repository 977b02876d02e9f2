#include "Conversion/Bufferize/Spaces.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace berth;

/// Whether `encoding` is a memory space. Dialects have no common interface for
/// their spaces, only a way to name them.
static bool isMemorySpace(Attribute encoding) {
  StringRef name = encoding.getAbstractAttribute().getName();
  return isa<IntegerAttr>(encoding) || name.ends_with("_space") ||
         name.ends_with("storage_class");
}

static Attribute encodingOf(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor ? tensor.getEncoding() : nullptr;
}

static LogicalResult checkEncoding(Type type, Operation *op) {
  if (auto function = dyn_cast<FunctionType>(type))
    return success(llvm::all_of(
        llvm::concat<const Type>(function.getInputs(), function.getResults()),
        [&](Type part) { return succeeded(checkEncoding(part, op)); }));
  Attribute encoding;
  type.walk([&](RankedTensorType tensor) {
    if (tensor.getEncoding() &&
        (tensor != type || !isMemorySpace(tensor.getEncoding())))
      encoding = tensor.getEncoding();
  });
  if (!encoding)
    return success();
  InFlightDiagnostic error = emitError(op->getLoc())
                             << "'" << op->getName() << "' works on ";
  if (encoding.getDialect().getNamespace() == "sparse_tensor")
    return error
           << "a sparse tensor; run 'sparsification-and-bufferization' first";
  if (isMemorySpace(encoding))
    return error << type
                 << ", whose tensors cannot have a memory space; remove their "
                    "encoding";
  return error << "a tensor whose encoding, " << encoding
               << ", is no memory space, so a memref would lose it; lower or "
                  "remove the encoding first";
}

LogicalResult berth::checkEncodings(ModuleOp module) {
  DenseSet<Type> seen;
  WalkResult result = module.walk([&](Operation *op) -> WalkResult {
    SmallVector<Type> types(op->getOperandTypes());
    llvm::append_range(types, op->getResultTypes());
    if (auto function = dyn_cast<FunctionOpInterface>(op))
      types.push_back(function.getFunctionType());
    return success(llvm::all_of(types, [&](Type type) {
      return !seen.insert(type).second || succeeded(checkEncoding(type, op));
    }));
  });
  return failure(result.wasInterrupted());
}

namespace {
/// Follows the space of each tensor's buffer from its definition on.
class SpaceSettler {
public:
  void visit(Operation *op) {
    if (auto loop = dyn_cast<LoopLikeOpInterface>(op))
      for (auto [init, carried] :
           llvm::zip(loop.getInits(), loop.getRegionIterArgs()))
        spaces.insert({carried, spaceOf(init)});
    for (Region &region : op->getRegions()) {
      for (Block &block : region)
        for (Operation &inner : llvm::make_early_inc_range(block))
          visit(&inner);
      if (auto loop = dyn_cast<scf::WhileOp>(op);
          loop && &region == &loop.getBefore())
        for (auto [given, taken, result] :
             llvm::zip(loop.getConditionOp().getArgs(),
                       loop.getAfterArguments(), loop.getResults())) {
          Attribute space = spaceOf(given);
          spaces[taken] = space;
          spaces[result] = space;
        }
    }
    unifyYields(op);
    // An unranked tensor has no encoding, and so lies in the default space.
    if (auto cast = dyn_cast<tensor::CastOp>(op); cast && !isRanked(cast))
      moveTo(cast.getSourceMutable(), nullptr);
    for (OpResult result : llvm::make_filter_range(op->getResults(), isRanked))
      settle(result);
  }

private:
  static bool isRanked(Value value) {
    return isa<RankedTensorType>(value.getType());
  }
  /// Space 0 is the default one.
  static Attribute normalize(Attribute space) {
    auto number = dyn_cast_if_present<IntegerAttr>(space);
    return number && number.getValue().isZero() ? nullptr : space;
  }
  static Attribute namedSpace(Value tensor) {
    return normalize(encodingOf(tensor.getType()));
  }
  Attribute spaceOf(Value tensor) const {
    return spaces.lookup_or(tensor, namedSpace(tensor));
  }

  Value copyTo(OpBuilder &builder, Value tensor, Attribute space) {
    auto copy = bufferization::AllocTensorOp::create(
        builder, tensor.getLoc(), cast<RankedTensorType>(tensor.getType()),
        ValueRange(), tensor);
    copy.setMemorySpaceAttr(space ? space : builder.getI64IntegerAttr(0));
    spaces[copy] = space;
    return copy;
  }

  void moveTo(OpOperand &use, Attribute space) {
    OpBuilder builder(use.getOwner());
    if (isRanked(use.get()) && spaceOf(use.get()) != space)
      use.set(copyTo(builder, use.get(), space));
  }

  /// Workaround spaces-meet: upstream refuses tensors of different memory
  /// spaces that meet in a branch or a loop.
  void unifyYields(Operation *op) {
    if (auto branch = dyn_cast<scf::IfOp>(op); branch && op->getNumResults()) {
      for (auto [result, first, second] :
           llvm::zip(op->getResults(), branch.thenYield()->getOpOperands(),
                     branch.elseYield()->getOpOperands())) {
        Attribute space = spaceOf(first.get()) == spaceOf(second.get())
                              ? spaceOf(first.get())
                              : namedSpace(result);
        moveTo(first, space);
        moveTo(second, space);
        spaces[result] = space;
      }
    } else if (isa<scf::ForOp, scf::WhileOp>(op)) {
      auto loop = cast<LoopLikeOpInterface>(op);
      for (auto [carried, use] :
           llvm::zip(loop.getRegionIterArgs(), *loop.getYieldedValuesMutable()))
        moveTo(use, spaceOf(carried));
    }
  }

  /// Returns the space in which upstream will put the buffer of `result`.
  Attribute inferSpace(OpResult result) {
    Operation *op = result.getOwner();
    if (spaces.contains(result))
      return spaceOf(result);
    if (auto conversion = dyn_cast<bufferization::ToTensorOp>(op))
      return cast<BaseMemRefType>(conversion.getBuffer().getType())
          .getMemorySpace();
    if (auto alloc = dyn_cast<bufferization::AllocTensorOp>(op))
      return alloc.getMemorySpace()
                 ? normalize(*alloc.getMemorySpace())
                 : spaceOf(alloc.getCopy() ? Value(alloc.getCopy()) : result);
    if (auto pad = dyn_cast<tensor::PadOp>(op))
      return spaceOf(pad.getSource());
    if (isa<CallOpInterface>(op))
      return namedSpace(result);
    bufferization::AliasingOpOperandList sources =
        state.getAliasingOpOperands(result);
    return spaceOf(sources.getNumAliases() ? sources.begin()->opOperand->get()
                                           : result);
  }

  void settle(OpResult result) {
    Operation *op = result.getOwner();
    Attribute wanted = namedSpace(result);
    OpBuilder builder(op->getContext());
    builder.setInsertionPointAfter(op);
    auto uses = llvm::to_vector(llvm::make_pointer_range(result.getUses()));
    Value tensor = result;
    // Upstream makes these only in the default space.
    if (wanted &&
        isa<tensor::ConcatOp, tensor::GenerateOp, tensor::SplatOp>(op)) {
      auto type = cast<RankedTensorType>(result.getType());
      result.setType(
          RankedTensorType::get(type.getShape(), type.getElementType()));
      tensor = tensor::CastOp::create(builder, op->getLoc(), type, result);
      spaces[tensor] = nullptr;
    } else {
      Attribute space = inferSpace(result);
      spaces[tensor] = space;
    }
    if (!encodingOf(tensor.getType()) || spaceOf(tensor) == wanted)
      return;
    Value copy = copyTo(builder, tensor, wanted);
    for (OpOperand *use : uses)
      use->set(copy);
  }

  bufferization::BufferizationOptions options;
  bufferization::AnalysisState state{options};
  DenseMap<Value, Attribute> spaces;
};
} // namespace

void berth::settleMemorySpaces(ModuleOp module) {
  WalkResult found = module.walk([](Operation *op) {
    auto namesSpace = [](Type type) {
      auto memref = dyn_cast<BaseMemRefType>(type);
      return encodingOf(type) || (memref && memref.getMemorySpace());
    };
    auto alloc = dyn_cast<bufferization::AllocTensorOp>(op);
    return WalkResult(failure((alloc && alloc.getMemorySpace()) ||
                              llvm::any_of(op->getOperandTypes(), namesSpace) ||
                              llvm::any_of(op->getResultTypes(), namesSpace)));
  });
  if (found.wasInterrupted())
    SpaceSettler().visit(module);
}
