#include "Transforms/Boundary/ArgumentContracts.h"

#include "Dialect/Marks.h"
#include "Transforms/Boundary/Entry.h"
#include "Transforms/Boundary/StoredLayout.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace berth;

static bool isWritableTensor(func::FuncOp function, unsigned index) {
  auto writable = function.getArgAttrOfType<BoolAttr>(
      index, bufferization::BufferizationDialect::kWritableAttrName);
  return isa<TensorType>(function.getArgumentTypes()[index]) && writable &&
         writable.getValue();
}

static void markArgumentsOf(func::FuncOp function, const BitVector &donated) {
  bool takesMemRefs =
      llvm::any_of(function.getArgumentTypes(), llvm::IsaPred<MemRefType>);
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes())) {
    MarkSite argument = MarkSite::argument(function, index);
    if (takesMemRefs && isa<RankedTensorType>(type))
      marks::tensor.set(argument);
    if (isa<RankedTensorType, MemRefType>(type) &&
        (donated[index] || isWritableTensor(function, index)))
      marks::donated.set(argument);
  }
}

LogicalResult berth::markArguments(ModuleOp module,
                                   const CompileOptions &options) {
  FailureOr<FunctionOpInterface> entry = checkedEntry(module, options);
  if (failed(entry))
    return failure();
  module.walk<WalkOrder::PreOrder>([&](func::FuncOp function) {
    if (function.isPublic())
      markArgumentsOf(function, *entry == function
                                    ? donatedArguments(*entry, options)
                                    : BitVector(function.getNumArguments()));
    return WalkResult::skip();
  });
  return success();
}

Alignment berth::neededAlignment(BlockArgument argument,
                                 const AssumedAlignments &assumed,
                                 const Policy &policy) {
  auto type = cast<MemRefType>(argument.getType());
  int64_t bytes =
      storedLayout(type.getElementType(), argument.getOwner()->getParentOp())
          .value_or(ElementLayout())
          .alignment;
  // A result stands for a buffer of the program's own, or holds some.
  if (marks::result.isOn(argument) && assumed.isExposed(argument))
    bytes = std::max(bytes, policy.alignmentIn(type.getMemorySpace()));
  Alignment byProgram = assumed.alignmentOf(argument);
  if (byProgram.remainder || byProgram.bytes > bytes)
    return byProgram;
  return {bytes};
}

/// Whether a workspace has no buffer in it.
static bool isUnusedWorkspace(Value workspace) {
  return llvm::all_of(workspace.getUsers(), [](Operation *user) {
    return isa<memref::DimOp>(user) || marks::compare.isOn(user);
  });
}

static OverlapRule overlapRuleOf(BlockArgument argument, bool takesTensors,
                                 function_ref<bool(Value)> isWritten) {
  if (marks::result.get(argument))
    return OverlapRule::Exclusive;
  auto function = cast<func::FuncOp>(argument.getOwner()->getParentOp());
  bool isUnshared =
      marks::donated.isOn(argument) ||
      function.getArgAttr(argument.getArgNumber(),
                          LLVM::LLVMDialect::getNoAliasAttrName());
  if (isUnshared && isWritten(argument))
    return OverlapRule::Exclusive;
  if (marks::tensor.isOn(argument))
    return OverlapRule::Tensor;
  return takesTensors && isWritten(argument) ? OverlapRule::Written
                                             : OverlapRule::Plain;
}

SmallVector<ArgumentContract> berth::findArgumentContracts(
    func::FuncOp function, const AssumedAlignments &assumed,
    const Policy &policy, function_ref<bool(Value)> isWritten) {
  bool takesTensors = llvm::any_of(function.getArguments(), [](Value argument) {
    return marks::tensor.isOn(argument);
  });
  SmallVector<ArgumentContract> contracts;
  for (BlockArgument argument : function.getArguments()) {
    unsigned index = argument.getArgNumber();
    auto type = dyn_cast<MemRefType>(argument.getType());
    if (!type || !type.isStrided() || llvm::is_contained(type.getShape(), 0))
      continue;
    // Placement checks the alignment of a workspace.
    if (marks::arena.isOn(argument)) {
      if (!isUnusedWorkspace(argument))
        contracts.push_back(
            {index, "the workspace", 1, {}, OverlapRule::Exclusive});
      continue;
    }
    std::optional<ElementLayout> element =
        storedLayout(type.getElementType(), function);
    if (!element)
      continue;
    std::optional<int64_t> result = marks::result.get(argument);
    contracts.push_back({index,
                         result ? "result " + std::to_string(*result)
                                : "input " + std::to_string(index),
                         element->stride,
                         neededAlignment(argument, assumed, policy),
                         overlapRuleOf(argument, takesTensors, isWritten)});
  }
  return contracts;
}
