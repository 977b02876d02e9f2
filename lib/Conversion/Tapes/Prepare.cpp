// Brings the program into the form in which tapes are followed: within one
// function, in `scf` loops that run in order, and holding memrefs for tensors.

#include "Analysis/Access.h"
#include "Analysis/Sizes/ByteSize.h"
#include "Analysis/Spread.h"
#include "Conversion/Tapes/Groups.h"
#include "Conversion/Tapes/Steps.h"
#include "Transforms/Boundary/Entry.h"
#include "Transforms/Boundary/Inline.h"
#include "Transforms/Boundary/Wrappers.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/Transforms/Transforms.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

static bool hasTapeInSignature(FunctionOpInterface function) {
  return containsTape(function.getFunctionType());
}

static bool touchesTape(Operation *op) {
  auto function = dyn_cast<FunctionOpInterface>(op);
  return llvm::any_of(op->getOperandTypes(), containsTape) ||
         llvm::any_of(op->getResultTypes(), containsTape) ||
         (function && hasTapeInSignature(function));
}

static bool hasWithin(Operation *root, function_ref<bool(Operation *)> test) {
  return root
      ->walk([&](Operation *op) { return WalkResult(success(!test(op))); })
      .wasInterrupted();
}

bool berth::hasTapes(ModuleOp module) {
  // Most programs have few types, and many ops.
  DenseSet<Type> seen;
  auto isNewTape = [&](Type type) {
    return seen.insert(type).second && containsTape(type);
  };
  return hasWithin(module, [&](Operation *op) {
    auto function = dyn_cast<FunctionOpInterface>(op);
    return llvm::any_of(op->getResultTypes(), isNewTape) ||
           (function && isNewTape(function.getFunctionType()));
  });
}

SmallVector<FunctionOpInterface> tape::functionsWithTapes(ModuleOp module) {
  return llvm::filter_to_vector(
      opsIn<FunctionOpInterface>(module), [](FunctionOpInterface function) {
        return !function.isExternal() && hasWithin(function, touchesTape);
      });
}

ArrayRef<Bound> tape::boundsOf(FunctionOpInterface function,
                               const CompileOptions &options) {
  if (options.bounds.empty())
    return {};
  auto module = function->getParentOfType<ModuleOp>();
  while (auto outer = module->getParentOfType<ModuleOp>())
    module = outer;
  return checkedEntry(module, options).value_or(nullptr) == function
             ? ArrayRef(options.bounds)
             : ArrayRef<Bound>();
}

void tape::replaceTapeTypes(ModuleOp module,
                            function_ref<Type(TapeType)> held) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](TapeType type) -> Type {
    return TapeType::get(type.getContext(), held(type));
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

/// What a tape holds for a value of `type`.
static Type storedTypeOf(Type type) {
  if (auto tensor = dyn_cast<RankedTensorType>(type))
    return MemRefType::get(tensor.getShape(), tensor.getElementType());
  return isa<LLVM::LLVMPointerType>(type)
             ? IntegerType::get(type.getContext(), 64)
             : type;
}

/// A tensor is a value, so the tape gets a copy, and a pop may write to that.
static void convertValue(Operation *op) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Value value = isa<PushOp>(op) ? op->getOperand(1) : op->getResult(0);
  Type type = value.getType(), stored = storedTypeOf(type);
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (type == stored)
    return;
  if (isa<PushOp>(op)) {
    if (tensor)
      value = bufferization::ToBufferOp::create(
          builder, stored,
          bufferization::AllocTensorOp::create(builder, tensor, ValueRange(),
                                               value));
    else
      value = LLVM::PtrToIntOp::create(builder, stored, value);
    return op->setOperand(1, value);
  }
  builder.setInsertionPointAfter(op);
  Value given =
      tensor ? Value(bufferization::ToTensorOp::create(
                   builder, type, value, /*restrict=*/true, /*writable=*/true))
             : LLVM::IntToPtrOp::create(builder, type, value);
  value.replaceAllUsesExcept(given, given.getDefiningOp());
  value.setType(stored);
}

static LogicalResult convertValues(ModuleOp module) {
  auto convert = [](Operation *op) -> WalkResult {
    if (!isa<PushOp, PopOp>(op))
      return success();
    Type type = valueTypeOf(op->getOperand(0));
    if (!isa<TapeType>(type) &&
        (isa<UnrankedMemRefType>(type) ||
         !elementLayout(storedTypeOf(type), DataLayout::closest(op))))
      return emitError(op->getLoc())
             << "a tape cannot hold " << type
             << "; lower it to numbers, pointers, or ranked tensors or memrefs";
    convertValue(op);
    return success();
  };
  if (module.walk(convert).wasInterrupted())
    return failure();
  replaceTapeTypes(
      module, [](TapeType type) { return storedTypeOf(type.getValueType()); });
  return success();
}

static void lowerAffineNests(FunctionOpInterface function) {
  SmallVector<Operation *> nests;
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!isa<affine::AffineForOp, affine::AffineIfOp, affine::AffineParallelOp>(
            op))
      return WalkResult::advance();
    if (hasWithin(op, touchesTape))
      nests.push_back(op);
    return WalkResult::skip();
  });
  RewritePatternSet patterns(function.getContext());
  populateAffineToStdConversionPatterns(patterns);
  populateAffineToVectorConversionPatterns(patterns);
  ConversionTarget target(*function.getContext());
  target.markUnknownOpDynamicallyLegal([](Operation *op) {
    return !isa_and_nonnull<affine::AffineDialect>(op->getDialect()) ||
           isa<affine::AffineDelinearizeIndexOp,
               affine::AffineLinearizeIndexOp>(op);
  });
  // What stays is a loop without a known number of iterations.
  if (!nests.empty())
    (void)applyPartialConversion(nests, target, std::move(patterns));
}

/// Whether an iteration of `loop` has a tape that is not wholly its own.
static bool sharesTape(Operation *loop) {
  return hasWithin(loop, [&](Operation *op) {
    return llvm::any_of(op->getOperands(), [&](Value value) {
      return containsTape(value.getType()) &&
             !(isDirect(value) &&
               loop->isProperAncestor(value.getDefiningOp()));
    });
  });
}

/// A stack means nothing unless its pushes have an order.
static void putInOrder(FunctionOpInterface function) {
  IRRewriter rewriter(function.getContext());
  function.walk([&](Operation *op) {
    rewriter.setInsertionPoint(op);
    if (auto generic = dyn_cast<linalg::GenericOp>(op);
        generic && generic.hasPureBufferSemantics() &&
        hasWithin(op, touchesTape)) {
      if (succeeded(linalg::linalgOpToLoops(rewriter, generic)))
        op->erase();
    } else if (isa<scf::ParallelOp, scf::ForallOp>(op) &&
               !op->getNumResults() && sharesTape(op)) {
      emitRemark(op->getLoc())
          << "this loop runs in order, since its iterations share a tape";
      if (auto parallel = dyn_cast<scf::ParallelOp>(op))
        (void)scf::parallelForToNestedFors(rewriter, parallel);
      else
        (void)scf::forallToForLoop(rewriter, cast<scf::ForallOp>(op));
    }
  });
}

LogicalResult berth::prepareTapes(ModuleOp module) {
  References references(module);
  for (func::FuncOp function : opsIn<func::FuncOp>(module))
    if (hasTapeInSignature(function) && !function.isExternal() &&
        isExported(function) && !references.to(function).empty())
      references.moveBodyAside(function);
  // First, since little can be inlined into an affine loop.
  llvm::for_each(functionsWithTapes(module), lowerAffineNests);
  inlineCalls(module, Program(module), [](const FunctionModel &model) {
    return hasTapeInSignature(model.function);
  });
  llvm::for_each(functionsWithTapes(module), simplify);
  unpackPassedTensors(module);
  if (failed(convertValues(module)))
    return failure();
  separatePassers(module);
  return success();
}

static bool returnsPopped(const FunctionModel &model, Spreads &spreads) {
  return llvm::any_of(opsIn<PopOp>(model.function), [&](Operation *pop) {
    return isMemRef(pop->getResult(0)) &&
           !spreads.of(pop->getResult(0)).results.empty();
  });
}

/// A buffer that a callee makes can be built in its slot only once it is
/// inlined. Nor could a caller tell whose a popped buffer is.
static bool inlineMakers(ModuleOp module) {
  Program program(module);
  DenseSet<Operation *> calls;
  for (const FunctionModel &model : program.functions())
    for (PushOp push : opsIn<PushOp>(model.function))
      if (isa<MemRefType>(push.getValue().getType()))
        for (unsigned index : model.pointsTo->originsOf(push.getValue()))
          if (Value value = model.pointsTo->origins()[index].value)
            calls.insert(value.getDefiningOp());
  Spreads spreads(program);
  return inlineCalls(module, program, [&](const FunctionModel &model) {
    return returnsPopped(model, spreads) ||
           llvm::any_of(model.calls,
                        [&](Operation *call) { return calls.contains(call); });
  });
}

LogicalResult berth::simplifyTapes(ModuleOp module,
                                   const CompileOptions &options) {
  if (failed(checkedEntry(module, options)))
    return failure();
  constexpr int maxDepth = 4;
  for (int depth = 0; depth < maxDepth && inlineMakers(module); ++depth)
    ;
  // A caller knows which buffers are apart, and how many steps there are.
  auto pushes = [](const FunctionModel &model) {
    return llvm::any_of(model.graph->ops(), llvm::IsaPred<PushOp>);
  };
  for (int depth = 0; options.budget && depth < maxDepth &&
                      inlineCalls(module, Program(module), pushes);
       ++depth)
    ;
  for (FunctionOpInterface function : functionsWithTapes(module)) {
    putInOrder(function);
    simplify(function);
    if (options.level != OptLevel::O0)
      recomputeCheapValues(function);
  }
  return success();
}
