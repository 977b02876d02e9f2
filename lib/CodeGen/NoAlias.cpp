// LLVM cannot tell that two views of one arena are disjoint, so it keeps a sum
// in memory where it would have kept it in a register. The views are disjoint
// only for a time, since bytes are reused: `memref.distinct_objects`, which
// speaks of all time, lets LLVM move accesses across the reuse. `noalias` on an
// argument speaks of one call, and LLVM keeps it that narrow when it inlines.
//
// A DMA engine reaches a buffer by another pointer. So an op that may start or
// wait for a transfer is no kernel. Any other op may be one: a right program
// does not touch there the bytes that an engine is writing.

#include "CodeGen/NoAlias.h"

#include "Analysis/Access.h"
#include "Analysis/Program.h"
#include "Dialect/Marks.h"
#include "Transforms/Policy/Dma.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace berth;

static bool isMarked(Value value, StringRef mark) {
  if (Operation *op = value.getDefiningOp())
    return op->hasAttr(mark);
  auto function = dyn_cast<func::FuncOp>(value.getParentBlock()->getParentOp());
  return function && value.getParentBlock()->isEntryBlock() &&
         function.getArgAttr(cast<BlockArgument>(value).getArgNumber(), mark);
}

static bool isArena(Value value) { return isMarked(value, marks::arena); }

/// Whether `value` is where a buffer starts that no other live one overlaps.
static bool isNewBuffer(Value value) {
  return isMemRef(value) && !isArena(value) &&
         (value.getDefiningOp<memref::AllocOp>() ||
          isMarked(value, marks::allocator) || isMarked(value, marks::result) ||
          isMarked(value, marks::instance));
}

/// Whether `op` places a buffer in a result argument.
static bool makesGuest(Operation *op) {
  return isa_and_nonnull<memref::ReinterpretCastOp>(op) &&
         marks::buffer.isOn(op);
}

static bool isPlaced(Value value) {
  auto view = value.getDefiningOp<memref::ViewOp>();
  return (view && isArena(view.getSource())) ||
         makesGuest(value.getDefiningOp());
}

static bool isView(Operation *op) {
  auto view = dyn_cast<ViewLikeOpInterface>(op);
  return view && isMemRef(view.getViewDest()) && isMemoryEffectFree(op);
}

/// Pairs of an op and a memref that it is given.
using Keepers = DenseSet<std::pair<Operation *, Value>>;

/// The ops that show a memref to be reached by another way, or by another
/// thread: a callee stores it or returns its address, a task works on it, an
/// external function has kept it, or a workgroup shares it.
static Keepers findKeepers(ModuleOp module) {
  Keepers keepers;
  SharedMemory sharedMemory(module);
  bool passesAny = false;
  auto keepAll = [&](Operation *op) {
    for (Value memref : llvm::make_filter_range(op->getOperands(), isMemRef))
      keepers.insert({op, memref});
  };
  auto isShared = [&](Value value) {
    return isMemRef(value) && sharedMemory.contains(value);
  };
  module.walk([&](Operation *op) {
    if (marks::allocator.isOn(op) || marks::counted.isOn(op))
      return;
    auto call = dyn_cast<CallOpInterface>(op);
    if (isTask(op) || marks::lifetimeEnd.isOn(op) ||
        llvm::any_of(op->getOperands(), isShared) ||
        (call && (!isa<func::CallOp>(op) || !tasksOfExternal(call).empty())))
      op->walk(keepAll);
    passesAny |= call && llvm::any_of(op->getOperands(), isMemRef);
  });
  if (!passesAny)
    return keepers;
  Program program(module);
  for (FunctionModel &model : program.functions()) {
    for (auto [argument, may] :
         llvm::zip(model.function.getArguments(), model.effects.arguments)) {
      // No kernel runs beside a transfer of its bytes.
      if (!(may.escapes || may.addressReturned || may.usedUnseen) ||
          llvm::all_of(argument.getUsers(), isDma))
        continue;
      for (Operation *call : model.calls)
        if (!marks::allocator.isOn(call))
          keepers.insert({call, call->getOperand(argument.getArgNumber())});
    }
  }
  return keepers;
}

/// Whether every access to `buffer` goes through a chain of views from it, for
/// as long as it is in scope.
static bool isOnlyViewed(Value buffer, const Keepers &keepers,
                         bool &leavesScope) {
  SmallVector<Value> work = {buffer};
  while (!work.empty()) {
    Value value = work.pop_back_val();
    Type element = cast<BaseMemRefType>(value.getType()).getElementType();
    for (Operation *user : value.getUsers()) {
      if (marks::compare.isOn(user))
        continue;
      if (marks::instance.isOn(user) || keepers.contains({user, value}))
        return false;
      if (isa<scf::YieldOp, affine::AffineYieldOp>(user) &&
          user->getParentRegion() == buffer.getParentRegion()) {
        leavesScope = true;
        continue;
      }
      if (isView(user)) {
        llvm::copy_if(user->getResults(), std::back_inserter(work), isMemRef);
        continue;
      }
      auto isData = [&](Value result) {
        Type type = result.getType();
        return type == element || type.isIntOrIndexOrFloat() ||
               isa<VectorType>(type) || result.use_empty();
      };
      if (!isa<func::ReturnOp>(user) &&
          (user->mightHaveTrait<OpTrait::IsTerminator>() ||
           isa<memref::ExtractAlignedPointerAsIndexOp>(user) ||
           !llvm::all_of(user->getResults(), isData) ||
           takesMemRefOf(user, value.getType()) ||
           (user->getNumRegions() && !isa<linalg::LinalgOp>(user))))
        return false;
    }
  }
  return true;
}

/// The ops, functions too, during which a transfer may start or end.
static DenseSet<Operation *> findTransferring(ModuleOp module,
                                              SymbolTable &symbols) {
  SmallVector<Operation *> work, indirect;
  DenseMap<Operation *, SmallVector<Operation *>> calls;
  module.walk([&](Operation *op) {
    if (isDma(op)) {
      work.push_back(op);
    } else if (auto call = dyn_cast<CallOpInterface>(op)) {
      auto name =
          dyn_cast_if_present<SymbolRefAttr>(call.getCallableForCallee());
      (name ? calls[symbols.lookup(name.getRootReference())] : indirect)
          .push_back(op);
    }
  });
  if (!work.empty())
    work.append(indirect);
  DenseSet<Operation *> found = {module};
  while (!work.empty()) {
    Operation *op = work.pop_back_val();
    if (!found.insert(op).second)
      continue;
    work.push_back(op->getParentOp());
    work.append(calls.lookup(op));
  }
  return found;
}

namespace {
/// An op, and all that it takes from outside itself.
struct Kernel {
  Operation *op = nullptr;
  /// Constants and views, which are made again inside, in this order.
  SetVector<Operation *> repeated;
  SetVector<Value> arguments;
  /// The arguments that nothing else overlaps while the op runs.
  SmallVector<Value> disjoint;
};

class Outliner {
public:
  Outliner(func::FuncOp function, SymbolTable &symbols,
           const LLVMTypeConverter &converter,
           const DenseSet<Operation *> &transferring, const Keepers &keepers)
      : function(function), symbols(symbols), converter(converter),
        transferring(transferring), keepers(keepers),
        layout(DataLayout::closest(function)) {}

  void run() {
    auto classify = [&](Value value) {
      if (!isPlaced(value) && !isNewBuffer(value))
        return;
      bool leavesScope = false;
      if (isOnlyViewed(value, keepers, leavesScope))
        onlyViewed.insert(value);
      if (isPlaced(value) && (leavesScope || !onlyViewed.contains(value)))
        reachedIndirectly.push_back(value);
    };
    llvm::for_each(function.getArguments(), classify);
    function.walk(
        [&](Operation *op) { llvm::for_each(op->getResults(), classify); });
    std::vector<Kernel> kernels;
    function.getBody().walk<WalkOrder::PreOrder>([&](Operation *op) {
      bool isControl = isa_and_nonnull<scf::SCFDialect, affine::AffineDialect>(
                           op->getDialect()) &&
                       op->getNumRegions() &&
                       !op->hasTrait<OpTrait::IsTerminator>();
      if (isControl ||
          (isa<linalg::LinalgOp, func::CallOp>(op) &&
           !marks::allocator.isOn(op) && !marks::counted.isOn(op))) {
        if (std::optional<Kernel> kernel = select(op)) {
          kernels.push_back(std::move(*kernel));
          return WalkResult::skip();
        }
      }
      return isControl || isa<memref::AllocaScopeOp>(op) ? WalkResult::advance()
                                                         : WalkResult::skip();
    });
    for (size_t index = kernels.size(); index--;)
      outline(kernels[index], index);
    // One kernel may take the results of another, so none goes until now.
    for (auto [op, call] : calls) {
      op->replaceAllUsesWith(call);
      op->erase();
    }
  }

private:
  static void capture(Value value, Kernel &kernel) {
    Operation *op = value.getDefiningOp();
    bool repeats = op && !isPlaced(value) && !isArena(value) &&
                   !isNewBuffer(value) &&
                   (isView(op) || op->hasTrait<OpTrait::ConstantLike>() ||
                    isa<memref::GetGlobalOp>(op));
    if (!repeats) {
      kernel.arguments.insert(value);
    } else if (!kernel.repeated.contains(op)) {
      for (Value operand : op->getOperands())
        capture(operand, kernel);
      kernel.repeated.insert(op);
    }
  }

  /// Whether two placed buffers are known to have no byte in common.
  bool areApart(Value a, Value b) const {
    // In an arena it counts bytes, and in a result argument elements.
    auto offsetOf = [](Operation *op) {
      auto guest = dyn_cast<memref::ReinterpretCastOp>(op);
      return getConstantIntValue(guest ? guest.getMixedOffsets()[0]
                                       : op->getOperand(1));
    };
    auto endsBefore = [&](Operation *low, Operation *high) {
      std::optional<int64_t> start = offsetOf(low), next = offsetOf(high);
      auto type = cast<MemRefType>(low->getResult(0).getType());
      if (!start || !next || !type.hasStaticShape() ||
          !type.getElementType().isIntOrIndexOrFloat())
        return false;
      int64_t element =
          makesGuest(low)
              ? 1
              : llvm::PowerOf2Ceil(layout.getTypeSize(type.getElementType()));
      return *start + element * type.getNumElements() <= *next;
    };
    Operation *first = a.getDefiningOp(), *second = b.getDefiningOp();
    return first->getOperand(0) != second->getOperand(0) ||
           endsBefore(first, second) || endsBefore(second, first);
  }

  /// Whether the kernel reaches a guest's bytes through its result argument.
  static bool reachesGuestByHost(const Kernel &kernel) {
    auto isBoth = [&](Value value) {
      Operation *op = value.getDefiningOp();
      return makesGuest(op) && kernel.arguments.contains(op->getOperand(0));
    };
    auto stopAtGuest = [](memref::ReinterpretCastOp op) {
      return makesGuest(op) ? WalkResult::interrupt() : WalkResult::advance();
    };
    return llvm::any_of(kernel.arguments, isBoth) ||
           kernel.op->walk(stopAtGuest).wasInterrupted();
  }

  /// Whether a stack buffer may outlive `op`: it would die with the kernel.
  bool leaksStack(Operation *op) const {
    auto staysInside = [&](memref::AllocaOp alloca) {
      bool leavesScope = false;
      return WalkResult(success(!op->getNumResults() &&
                                isOnlyViewed(alloca, keepers, leavesScope) &&
                                !leavesScope));
    };
    return op->walk(staysInside).wasInterrupted();
  }

  std::optional<Kernel> select(Operation *op) const {
    if (transferring.contains(op))
      return std::nullopt;
    Kernel kernel;
    kernel.op = op;
    for (Value operand : op->getOperands())
      capture(operand, kernel);
    visitUsedValuesDefinedAbove(
        op->getRegions(), [&](OpOperand *use) { capture(use->get(), kernel); });
    if (llvm::any_of(kernel.arguments, isArena) || reachesGuestByHost(kernel) ||
        leaksStack(op))
      return std::nullopt;

    // The buffers of one step are all live at once, and so apart. Within a
    // loop nest, one may have died and left its bytes to another.
    bool isOneStep = isa<linalg::LinalgOp, func::CallOp>(op);
    SmallVector<Value> placed =
        llvm::filter_to_vector(kernel.arguments, isPlaced);
    for (Value buffer : kernel.arguments) {
      if (!onlyViewed.contains(buffer) ||
          !converter.convertType(buffer.getType()))
        continue;
      auto isApart = [&](Value other) {
        return other == buffer || areApart(buffer, other);
      };
      // Nor is it known which bytes a slot has.
      if (!isOneStep && isMarked(buffer, marks::instance))
        continue;
      if (!isOneStep && isPlaced(buffer) &&
          (!llvm::all_of(placed, isApart) ||
           !llvm::all_of(reachedIndirectly, isApart)))
        return std::nullopt;
      kernel.disjoint.push_back(buffer);
    }
    if (kernel.disjoint.empty())
      return std::nullopt;
    return kernel;
  }

  MemRefDescriptor descriptorOf(OpBuilder &builder, Value memref) const {
    return MemRefDescriptor(UnrealizedConversionCastOp::create(
                                builder, memref.getLoc(),
                                converter.convertType(memref.getType()), memref)
                                .getResult(0));
  }

  void outline(const Kernel &kernel, size_t index) {
    Operation *op = kernel.op;
    Location location = op->getLoc();
    OpBuilder outside(op);
    SmallVector<Value> actuals(kernel.arguments.getArrayRef());
    for (Value buffer : kernel.disjoint)
      actuals.push_back(
          descriptorOf(outside, buffer).alignedPtr(outside, location));

    auto callee = func::FuncOp::create(
        location, (function.getName() + ".kernel" + Twine(index)).str(),
        outside.getFunctionType(ValueRange(actuals).getTypes(),
                                op->getResultTypes()));
    callee.setPrivate();
    // LLVM takes several times longer over one huge function than over its
    // parts. Only in a loop can the call cost anything.
    if (!op->getParentOfType<LoopLikeOpInterface>())
      callee->setAttr("passthrough", outside.getStrArrayAttr({"noinline"}));
    callee->setAttr(
        "llvm.linkage",
        LLVM::LinkageAttr::get(op->getContext(), LLVM::Linkage::Internal));
    symbols.insert(callee, std::next(function->getIterator()));

    auto inside = OpBuilder::atBlockBegin(callee.addEntryBlock());
    IRMapping mapping;
    mapping.map(kernel.arguments, callee.getArguments());
    unsigned number = kernel.arguments.size();
    for (Value buffer : kernel.disjoint) {
      callee.setArgAttr(number, LLVM::LLVMDialect::getNoAliasAttrName(),
                        inside.getUnitAttr());
      MemRefDescriptor descriptor =
          descriptorOf(inside, mapping.lookup(buffer));
      descriptor.setAlignedPtr(inside, location, callee.getArgument(number++));
      mapping.map(buffer, UnrealizedConversionCastOp::create(inside, location,
                                                             buffer.getType(),
                                                             Value(descriptor))
                              .getResult(0));
    }
    for (Operation *repeated : kernel.repeated)
      inside.clone(*repeated, mapping);
    func::ReturnOp::create(inside, location,
                           inside.clone(*op, mapping)->getResults());

    calls.emplace_back(
        op, func::CallOp::create(outside, location, callee, actuals));
  }

  func::FuncOp function;
  SymbolTable &symbols;
  const LLVMTypeConverter &converter;
  const DenseSet<Operation *> &transferring;
  const Keepers &keepers;
  DataLayout layout;
  DenseSet<Value> onlyViewed;
  SmallVector<Value> reachedIndirectly;
  SmallVector<std::pair<Operation *, Operation *>> calls;
};
} // namespace

void berth::outlineKernels(ModuleOp module) {
  LLVMTypeConverter converter(
      module.getContext(),
      LowerToLLVMOptions(module.getContext(), DataLayout(module)));
  SymbolTable symbols(module);
  DenseSet<Operation *> transferring = findTransferring(module, symbols);
  Keepers keepers = findKeepers(module);
  for (func::FuncOp function : llvm::to_vector(module.getOps<func::FuncOp>()))
    if (!function.isExternal() && !marks::counted.isOn(function))
      Outliner(function, symbols, converter, transferring, keepers).run();
}
