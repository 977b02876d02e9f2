#include "Transforms/Boundary/AlignmentAssumptions.h"

#include "Analysis/Access.h"
#include "Analysis/Sizes/ByteSize.h"
#include "Analysis/Transfers.h"
#include "Analysis/Views.h"
#include "Dialect/Marks.h"
#include "Transforms/Boundary/StaticOffsets.h"
#include "berth/Policy.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace berth;

/// The memref that an LLVM pointer points into, or null.
static Value memrefBehind(Value pointer) {
  Operation *op = pointer.getDefiningOp();
  while (isa_and_nonnull<LLVM::GEPOp, LLVM::IntToPtrOp, arith::IndexCastOp,
                         arith::IndexCastUIOp>(op))
    op = op->getOperand(0).getDefiningOp();
  return isa_and_nonnull<memref::ExtractAlignedPointerAsIndexOp>(op)
             ? op->getOperand(0)
             : nullptr;
}

/// Whether the program acts on the low bits of `address`, other than to assert
/// or assume their value.
static bool areLowBitsTested(Value address) {
  auto isAssertedComparison = [](Operation *op) {
    return isa<arith::CmpIOp>(op) &&
           llvm::all_of(op->getUsers(),
                        llvm::IsaPred<cf::AssertOp, LLVM::AssumeOp>);
  };
  SetVector<Operation *> users(llvm::from_range, address.getUsers());
  for (size_t i = 0; i < users.size(); ++i) {
    Operation *op = users[i];
    if (isa<arith::IndexCastOp, arith::IndexCastUIOp, arith::TruncIOp,
            arith::AddIOp, arith::SubIOp>(op))
      users.insert_range(op->getUsers());
    else if (isa<arith::AndIOp, arith::RemUIOp, arith::RemSIOp>(op) &&
             !llvm::all_of(op->getUsers(), isAssertedComparison))
      return true;
  }
  return false;
}

/// The number in an alignment attribute; 1 if there is none.
static int64_t statedAlignment(Attribute attribute) {
  auto number = dyn_cast_if_present<IntegerAttr>(attribute);
  return number ? int64_t(number.getValue().getLimitedValue()) : 1;
}

/// The `llvm.align` of one argument or result, given the attributes of all.
static int64_t statedAlignment(ArrayAttr attributes, size_t index) {
  if (!attributes || index >= attributes.size())
    return 1;
  auto own = dyn_cast<DictionaryAttr>(attributes[index]);
  return own ? statedAlignment(own.get(LLVM::LLVMDialect::getAlignAttrName()))
             : 1;
}

/// Whether `op`, which is no call, may show the addresses of its memrefs to
/// code outside the module.
static bool exposesAddresses(Operation *op) {
  // The function of `--copy-fn` takes any address, as `memcpy` does.
  if (isa<UnrealizedConversionCastOp>(op))
    return !marks::allocator.isOn(op->getParentOp());
  return isa<memref::ExtractAlignedPointerAsIndexOp>(op) || isTransferOp(op) ||
         !op->isRegistered();
}

namespace {
class AlignmentAssumptionFinder {
public:
  AlignmentAssumptionFinder(AlignmentAssumptions &found,
                            SymbolTableCollection &symbols)
      : found(found), symbols(symbols) {}

  void visit(Operation *op) {
    if (auto function = dyn_cast<FunctionOpInterface>(op))
      assumeByAttributes(function.getArguments(), function.getArgAttrsAttr());
    if (auto exit = dyn_cast<func::ReturnOp>(op))
      assumeByAttributes(op->getOperands(),
                         exit.getParentOp().getResAttrsAttr());
    if (auto call = dyn_cast<CallOpInterface>(op))
      return visitCall(call);
    if (marks::compare.isOn(op))
      return;
    if (isa<LLVM::LoadOp, LLVM::StoreOp>(op))
      assume(memrefBehind(op->getOperands().back()),
             statedAlignment(op->getAttr("alignment")), std::nullopt);
    auto memrefs = llvm::filter_to_vector(op->getOperands(), isMemRef);
    if (!memrefs.empty())
      visitMemRefUser(op, memrefs);
  }

private:
  void assume(Value memref, int64_t bytes, std::optional<int64_t> offset = 0) {
    if (memref && isMemRef(memref) && bytes > 1 &&
        Policy::isValidAlignment(bytes))
      found.assumptions.push_back({memref, bytes, offset});
  }

  void assumeByAttributes(ValueRange values, ArrayAttr attributes) {
    for (auto [index, value] : llvm::enumerate(values))
      assume(value, statedAlignment(attributes, index));
  }

  void visitCall(CallOpInterface call) {
    auto callee = dyn_cast_if_present<FunctionOpInterface>(
        call.resolveCallableInTable(&symbols));
    if (!isa<SymbolRefAttr>(call.getCallableForCallee()))
      found.indirectCalls.push_back(call);
    bool isExternal = callee && callee.isExternal();
    bool leavesModule = !callee || (isExternal && !marks::io.isOn(callee));
    for (auto [index, operand] : llvm::enumerate(call.getArgOperands())) {
      assume(operand, statedAlignment(call.getArgAttrsAttr(), index));
      if (isExternal)
        assume(operand, statedAlignment(callee.getArgAttrsAttr(), index));
      if (leavesModule && isMemRef(operand))
        found.exposed.push_back(operand);
    }
  }

  void visitMemRefUser(Operation *op, ArrayRef<Value> memrefs) {
    // The alignment of a `memref.realloc` is that of the new buffer.
    if (Attribute stated = op->getAttr("alignment");
        stated && !isa<memref::ReallocOp>(op))
      assume(memrefs.back(), statedAlignment(stated),
             offsetOfAccess(op, memrefs.back()));
    // An arena that is made here has the alignment of its buffers already.
    if (isa<memref::ViewOp, vector::TypeCastOp>(op) &&
        !marks::arena.isOn(memrefs[0].getDefiningOp()))
      if (std::optional<ElementLayout> element = elementLayout(
              cast<MemRefType>(op->getResultTypes()[0]).getElementType(),
              DataLayout::closest(op)))
        assume(op->getResult(0), element->alignment);

    for (Value memref : memrefs)
      if (takesMemRefOf(op, memref.getType()))
        found.stored[memref.getType()].push_back(memref);
    if (isa<memref::ExtractAlignedPointerAsIndexOp>(op) &&
        areLowBitsTested(op->getResult(0)))
      found.tested.insert(stripViews(memrefs[0]));
    if (exposesAddresses(op))
      llvm::append_range(found.exposed, memrefs);
  }

  AlignmentAssumptions &found;
  SymbolTableCollection &symbols;
};
} // namespace

AlignmentAssumptions
berth::findAlignmentAssumptions(ModuleOp module,
                                SymbolTableCollection &symbols) {
  AlignmentAssumptions found;
  AlignmentAssumptionFinder finder(found, symbols);
  module.walk([&](Operation *op) { finder.visit(op); });
  return found;
}
