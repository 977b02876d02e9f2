// Outlines kernels, so that their buffers can be `noalias` arguments. A
// *kernel* is a linalg op, a call or a loop nest.
//
//     %a = memref.view %arena[%c0]          %a = memref.view %arena[%c0]
//     linalg.exp ins(%in) outs(%a)    ->    %p = (the aligned pointer of %a)
//                                           call @f.kernel0(%in, %a, %p)
//
//     func.func private @f.kernel0(%in, %a, %p: !llvm.ptr {llvm.noalias}) {
//       %b = (%a, with %p as its aligned pointer)
//       linalg.exp ins(%in) outs(%b)
//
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

#include "Analysis/AliasAnalysis.h"
#include "Analysis/Captures.h"
#include "Analysis/Labels.h"
#include "Analysis/Transfers.h"
#include "Dialect/Marks.h"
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
#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "berth-noalias"

using namespace mlir;
using namespace berth;

static bool isArena(Value value) { return marks::arena.isOn(value); }

/// Whether `value` starts a buffer, outside any arena or in a slot, that no
/// other live one overlaps.
static bool isNewBuffer(Value value) {
  return isMemRef(value) && !isArena(value) &&
         (value.getDefiningOp<memref::AllocOp>() ||
          marks::allocator.isOn(value) || marks::result.isOn(value) ||
          marks::instance.isOn(value));
}

/// Whether `op` places a temporary in the bytes of a result argument.
static bool reusesOutput(Operation *op) {
  return isa_and_nonnull<memref::ReinterpretCastOp>(op) &&
         isPlacedBuffer(op->getResult(0));
}

/// Returns the ops, functions too, during which a transfer may start or end.
static DenseSet<Operation *> findTransferring(ModuleOp module,
                                              SymbolTable &symbols) {
  SmallVector<Operation *> work, indirect;
  DenseMap<Operation *, SmallVector<Operation *>> calls;
  module.walk([&](Operation *op) {
    if (isTransferOp(op)) {
      work.push_back(op);
    } else if (auto call = dyn_cast<CallOpInterface>(op)) {
      auto name =
          dyn_cast_if_present<SymbolRefAttr>(call.getCallableForCallee());
      if (name)
        calls[symbols.lookup(name.getRootReference())].push_back(op);
      else
        indirect.push_back(op);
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
struct OutlinedKernel {
  Operation *op = nullptr;
  /// The constants and views that are made again inside, in this order.
  SetVector<Operation *> cloned;
  SetVector<Value> arguments;
  /// The arguments that nothing else overlaps while the op runs.
  SmallVector<Value> disjoint;
};

class KernelOutliner {
public:
  KernelOutliner(func::FuncOp function, SymbolTable &symbols,
                 const LLVMTypeConverter &converter,
                 const DenseSet<Operation *> &transferring,
                 const CaptureAnalysis &captures)
      : function(function), symbols(symbols), converter(converter),
        transferring(transferring), captures(captures),
        layout(DataLayout::closest(function)) {}

  void run() {
    classifyBuffers();
    std::vector<OutlinedKernel> kernels = selectKernels();
    // Each new function goes just after this one, so the last comes first.
    for (size_t index = kernels.size(); index--;)
      outline(kernels[index], index);
    // One kernel may take the results of another, so none is erased until now.
    for (auto [op, call] : calls) {
      op->replaceAllUsesWith(call);
      op->erase();
    }
  }

private:
  void classifyBuffers() {
    auto classify = [&](Value value) {
      if (!isPlacedBuffer(value) && !isNewBuffer(value))
        return;
      Capture capture = captures.captureOf(value);
      if (capture != Capture::Any)
        uncaptured.insert(value);
      if (capture != Capture::None && isPlacedBuffer(value))
        reachedIndirectly.push_back(value);
    };
    llvm::for_each(function.getArguments(), classify);
    function.walk(
        [&](Operation *op) { llvm::for_each(op->getResults(), classify); });
  }

  /// Returns the outermost ops that can be kernels.
  std::vector<OutlinedKernel> selectKernels() {
    std::vector<OutlinedKernel> kernels;
    function.getBody().walk<WalkOrder::PreOrder>([&](Operation *op) {
      bool isControl = isa_and_nonnull<scf::SCFDialect, affine::AffineDialect>(
                           op->getDialect()) &&
                       op->getNumRegions() &&
                       !op->hasTrait<OpTrait::IsTerminator>();
      bool isComputation = isa<linalg::LinalgOp, func::CallOp>(op) &&
                           !marks::allocator.isOn(op) &&
                           !marks::counted.isOn(op);
      if (isControl || isComputation) {
        if (std::optional<OutlinedKernel> kernel = selectKernel(op)) {
          kernels.push_back(std::move(*kernel));
          return WalkResult::skip();
        }
      }
      return isControl || isa<memref::AllocaScopeOp>(op) ? WalkResult::advance()
                                                         : WalkResult::skip();
    });
    return kernels;
  }

  /// Makes `value` an argument of `kernel`, or has its op cloned there.
  static void addInput(Value value, OutlinedKernel &kernel) {
    Operation *op = value.getDefiningOp();
    bool isCloned =
        op && !isPlacedBuffer(value) && !isArena(value) &&
        !isNewBuffer(value) &&
        ((describeView(op) && isMemoryEffectFree(op)) ||
         op->hasTrait<OpTrait::ConstantLike>() || isa<memref::GetGlobalOp>(op));
    if (!isCloned) {
      kernel.arguments.insert(value);
    } else if (!kernel.cloned.contains(op)) {
      for (Value operand : op->getOperands())
        addInput(operand, kernel);
      kernel.cloned.insert(op);
    }
  }

  /// Whether two placed buffers are known to have no byte in common.
  bool areApart(Value a, Value b) const {
    // An offset counts bytes in an arena, and elements in a result argument.
    auto offsetOf = [](Operation *op) {
      auto inOutput = dyn_cast<memref::ReinterpretCastOp>(op);
      return getConstantIntValue(inOutput ? inOutput.getMixedOffsets()[0]
                                          : op->getOperand(1));
    };
    auto endsBefore = [&](Operation *low, Operation *high) {
      std::optional<int64_t> start = offsetOf(low), next = offsetOf(high);
      auto type = cast<MemRefType>(low->getResult(0).getType());
      if (!start || !next || !type.hasStaticShape() ||
          !type.getElementType().isIntOrIndexOrFloat())
        return false;
      int64_t element =
          reusesOutput(low)
              ? 1
              : llvm::PowerOf2Ceil(layout.getTypeSize(type.getElementType()));
      return *start + element * type.getNumElements() <= *next;
    };
    Operation *first = a.getDefiningOp(), *second = b.getDefiningOp();
    return first->getOperand(0) != second->getOperand(0) ||
           endsBefore(first, second) || endsBefore(second, first);
  }

  /// Whether the kernel may reach a temporary through the result argument in
  /// whose bytes it lies.
  static bool mixesOutputWithItsReuse(const OutlinedKernel &kernel) {
    auto isBoth = [&](Value value) {
      Operation *op = value.getDefiningOp();
      return reusesOutput(op) && kernel.arguments.contains(op->getOperand(0));
    };
    auto stopAtReuse = [](memref::ReinterpretCastOp op) {
      return reusesOutput(op) ? WalkResult::interrupt() : WalkResult::advance();
    };
    return llvm::any_of(kernel.arguments, isBoth) ||
           kernel.op->walk(stopAtReuse).wasInterrupted();
  }

  /// Whether a stack buffer may outlive `op`: it would die with the kernel.
  bool leaksStack(Operation *op) const {
    auto stopAtLeak = [&](memref::AllocaOp alloca) {
      bool leaks =
          op->getNumResults() || captures.captureOf(alloca) != Capture::None;
      return leaks ? WalkResult::interrupt() : WalkResult::advance();
    };
    return op->walk(stopAtLeak).wasInterrupted();
  }

  static std::nullopt_t refuse(Operation *op, StringRef reason) {
    LDBG() << labelOf(op) << ": not outlined: " << reason;
    return std::nullopt;
  }

  /// Returns `op` as a kernel, if any of its buffers can be `noalias`.
  std::optional<OutlinedKernel> selectKernel(Operation *op) const {
    if (transferring.contains(op))
      return refuse(op, "a transfer may start or end in it");
    OutlinedKernel kernel;
    kernel.op = op;
    for (Value operand : op->getOperands())
      addInput(operand, kernel);
    visitUsedValuesDefinedAbove(op->getRegions(), [&](OpOperand *use) {
      addInput(use->get(), kernel);
    });
    if (llvm::any_of(kernel.arguments, isArena))
      return refuse(op, "it uses an arena itself");
    if (mixesOutputWithItsReuse(kernel))
      return refuse(op, "it uses a result whose bytes a temporary reuses");
    if (leaksStack(op))
      return refuse(op, "a stack buffer may outlive it");

    // The buffers of one step are all live at once, and so apart. Within a
    // loop nest, one may have died and left its bytes to another.
    bool isOneStep = isa<linalg::LinalgOp, func::CallOp>(op);
    SmallVector<Value> placed =
        llvm::filter_to_vector(kernel.arguments, isPlacedBuffer);
    for (Value buffer : kernel.arguments) {
      if (!uncaptured.contains(buffer) ||
          !converter.convertType(buffer.getType()))
        continue;
      auto isApart = [&](Value other) {
        return other == buffer || areApart(buffer, other);
      };
      // Which bytes an instance has depends on the slot chosen at run time.
      if (!isOneStep && marks::instance.isOn(buffer))
        continue;
      if (!isOneStep && isPlacedBuffer(buffer) &&
          (!llvm::all_of(placed, isApart) ||
           !llvm::all_of(reachedIndirectly, isApart)))
        return refuse(op, "two of its buffers may have the same bytes in turn");
      kernel.disjoint.push_back(buffer);
    }
    if (kernel.disjoint.empty())
      return refuse(op, "none of its buffers is known to be apart");
    LDBG() << labelOf(op)
           << ": outlined; noalias buffers: " << kernel.disjoint.size();
    return kernel;
  }

  MemRefDescriptor descriptorOf(OpBuilder &builder, Value memref) const {
    return MemRefDescriptor(UnrealizedConversionCastOp::create(
                                builder, memref.getLoc(),
                                converter.convertType(memref.getType()), memref)
                                .getResult(0));
  }

  void outline(const OutlinedKernel &kernel, size_t index) {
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
    for (Operation *cloned : kernel.cloned)
      inside.clone(*cloned, mapping);
    func::ReturnOp::create(inside, location,
                           inside.clone(*op, mapping)->getResults());

    calls.emplace_back(
        op, func::CallOp::create(outside, location, callee, actuals));
  }

  func::FuncOp function;
  SymbolTable &symbols;
  const LLVMTypeConverter &converter;
  const DenseSet<Operation *> &transferring;
  const CaptureAnalysis &captures;
  DataLayout layout;
  /// The buffers that are reached only through their views while in scope.
  DenseSet<Value> uncaptured;
  /// The placed buffers that a kernel may reach without taking them.
  SmallVector<Value> reachedIndirectly;
  /// Each outlined op, and the call that replaces it.
  SmallVector<std::pair<Operation *, Operation *>> calls;
};
} // namespace

void berth::outlineKernels(ModuleOp module) {
  LLVMTypeConverter converter(
      module.getContext(),
      LowerToLLVMOptions(module.getContext(), DataLayout(module)));
  SymbolTable symbols(module);
  DenseSet<Operation *> transferring = findTransferring(module, symbols);
  CaptureAnalysis captures(module);
  for (func::FuncOp function : llvm::to_vector(module.getOps<func::FuncOp>()))
    if (!function.isExternal() && !marks::counted.isOn(function))
      KernelOutliner(function, symbols, converter, transferring, captures)
          .run();
}

#undef DEBUG_TYPE
