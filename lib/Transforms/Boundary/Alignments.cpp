#include "Transforms/Boundary/Alignments.h"

#include "Analysis/Access.h"
#include "Analysis/Program.h"
#include "Analysis/Sizes/ByteSize.h"
#include "Dialect/Marks.h"
#include "Transforms/Policy/Dma.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace berth;

namespace {
/// An alignment on its way back to a buffer.
struct Need {
  /// The need of the address that lies `distance` bytes before this one's. If
  /// that is not known, it is taken to be a multiple of `bytes`.
  Need before(std::optional<int64_t> distance) const {
    if (!remainder || !distance)
      return {bytes, std::nullopt};
    return {bytes, (*remainder - *distance) & (bytes - 1)};
  }

  /// Of two needs that an address can meet together, the greater implies the
  /// other.
  auto rank() const {
    return std::tuple(remainder.value_or(0) != 0, bytes, remainder.has_value());
  }

  int64_t bytes = 1;
  /// None once the way has passed an offset that is not constant.
  std::optional<int64_t> remainder = 0;
};

/// A memref, and whether it stands for that of one call alone: what a caller
/// assumes of a result says nothing of the other callers' arguments.
using Site = llvm::PointerIntPair<Value, 1, bool>;
} // namespace

/// In bytes from its aligned pointer, if that is constant. Missing indices are
/// 0.
static std::optional<int64_t> offsetIn(Value memref, ValueRange indices = {}) {
  auto type = dyn_cast<MemRefType>(memref.getType());
  if (!type || !type.isStrided())
    return std::nullopt;
  std::optional<ElementLayout> element = elementLayout(
      type.getElementType(),
      DataLayout::closest(memref.getParentRegion()->getParentOp()));
  auto [strides, offset] = type.getStridesAndOffset();
  if (!element || ShapedType::isDynamic(offset))
    return std::nullopt;
  // Only its low bits matter, so it may wrap.
  uint64_t total = offset;
  for (auto [index, stride] : llvm::zip(indices, strides)) {
    std::optional<int64_t> number = getConstantIntValue(index);
    if (!number || (*number && ShapedType::isDynamic(stride)))
      return std::nullopt;
    total += uint64_t(*number) * stride;
  }
  return total * element->stride % Policy::maxAlignment;
}

/// How many bytes the first element of `to` lies after that of `from`.
static std::optional<int64_t> distance(Value from, Value to) {
  Operation *op = to.getDefiningOp();
  if (auto view = dyn_cast_if_present<memref::ViewOp>(op))
    return getConstantIntValue(view.getByteShift());
  if (isa_and_nonnull<CallOpInterface>(op))
    return std::nullopt;
  if (!isa_and_nonnull<memref::SubViewOp, memref::ReinterpretCastOp,
                       memref::ExtractStridedMetadataOp>(op))
    return 0;
  std::optional<int64_t> first = offsetIn(from), second = offsetIn(to);
  return first && second ? std::optional(*second - *first) : std::nullopt;
}

/// Of the element that a load or a store starts at, from the first.
static std::optional<int64_t> accessedOffset(Operation *op, Value memref) {
  return TypeSwitch<Operation *, std::optional<int64_t>>(op)
      .Case<memref::LoadOp, memref::StoreOp, vector::LoadOp, vector::StoreOp,
            vector::MaskedLoadOp, vector::MaskedStoreOp, vector::ExpandLoadOp,
            vector::CompressStoreOp>([&](auto access) {
        std::optional<int64_t> at = offsetIn(memref, access.getIndices());
        return at ? std::optional(*at - *offsetIn(memref)) : std::nullopt;
      })
      .Case([](memref::AssumeAlignmentOp) { return 0; })
      .Default(std::optional<int64_t>());
}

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

/// Whether the program acts on the low bits of `address`, other than to insist
/// on their value.
static bool isTested(Value address) {
  auto insists = [](Operation *op) {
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
             !llvm::all_of(op->getUsers(), insists))
      return true;
  }
  return false;
}

namespace {
/// Finds the assumptions, and carries them to a fixed point.
class Tracer {
public:
  explicit Tracer(ModuleOp module) : module(module) {
    module.walk([&](Operation *op) { visit(op); });
  }

  DenseMap<Site, Need> traceNeeds() {
    DenseMap<Site, Need> needs;
    while (!assumed.empty()) {
      auto [site, need] = assumed.pop_back_val();
      Need &known = needs[site];
      if (need.rank() <= known.rank() || tested.contains(site.getPointer()))
        continue;
      known = need;
      forSources(site, [&](Site source, std::optional<int64_t> distance) {
        assumed.emplace_back(source, need.before(distance));
      });
    }
    return needs;
  }

  ArrayRef<Site> traceExposure() {
    for (size_t i = 0; i < exposed.size(); ++i)
      forSources(exposed[i], [&](Site source, std::optional<int64_t>) {
        exposed.insert(source);
      });
    return exposed.getArrayRef();
  }

private:
  void assume(Value memref, int64_t bytes, std::optional<int64_t> offset = 0) {
    if (memref && isMemRef(memref) && bytes > 1 &&
        Policy::isValidAlignment(bytes))
      assumed.emplace_back(Site(memref), Need{bytes}.before(offset));
  }

  static int64_t bytesIn(Attribute stated) {
    auto number = dyn_cast_if_present<IntegerAttr>(stated);
    return number ? int64_t(number.getValue().getLimitedValue()) : 1;
  }

  static int64_t bytesIn(ArrayAttr attributes, size_t index) {
    auto own = attributes && index < attributes.size()
                   ? dyn_cast<DictionaryAttr>(attributes[index])
                   : nullptr;
    return bytesIn(own ? own.get(LLVM::LLVMDialect::getAlignAttrName())
                       : Attribute());
  }

  void visitCall(CallOpInterface call) {
    auto callee = dyn_cast_if_present<FunctionOpInterface>(
        call.resolveCallableInTable(&symbols));
    if (!isa<SymbolRefAttr>(call.getCallableForCallee()))
      indirectCalls.push_back(call);
    for (auto [index, operand] : llvm::enumerate(call.getArgOperands())) {
      assume(operand, bytesIn(call.getArgAttrsAttr(), index));
      if (callee && callee.isExternal())
        assume(operand, bytesIn(callee.getArgAttrsAttr(), index));
      if (isMemRef(operand) &&
          (!callee || (callee.isExternal() && !marks::io.isOn(callee))))
        exposed.insert(Site(operand));
    }
  }

  void visit(Operation *op) {
    if (auto function = dyn_cast<FunctionOpInterface>(op))
      for (auto [index, argument] : llvm::enumerate(function.getArguments()))
        assume(argument, bytesIn(function.getArgAttrsAttr(), index));
    if (auto exit = dyn_cast<func::ReturnOp>(op))
      for (auto [index, result] : llvm::enumerate(op->getOperands()))
        assume(result, bytesIn(exit.getParentOp().getResAttrsAttr(), index));
    if (auto call = dyn_cast<CallOpInterface>(op))
      return visitCall(call);
    if (marks::compare.isOn(op))
      return;
    if (isa<LLVM::LoadOp, LLVM::StoreOp>(op))
      assume(memrefBehind(op->getOperands().back()),
             bytesIn(op->getAttr("alignment")), std::nullopt);

    auto memrefs = llvm::filter_to_vector(op->getOperands(), isMemRef);
    if (memrefs.empty())
      return;
    // That of a `memref.realloc` is the new buffer's.
    if (Attribute stated = op->getAttr("alignment");
        stated && !isa<memref::ReallocOp>(op))
      assume(memrefs.back(), bytesIn(stated),
             accessedOffset(op, memrefs.back()));
    // An arena that is made here has the alignment of its buffers already.
    Operation *maker = memrefs[0].getDefiningOp();
    if (isa<memref::ViewOp, vector::TypeCastOp>(op) &&
        !(maker && marks::arena.isOn(maker)))
      if (std::optional<ElementLayout> element = elementLayout(
              cast<MemRefType>(op->getResultTypes()[0]).getElementType(),
              DataLayout::closest(op)))
        assume(op->getResult(0), element->alignment);
    for (Value memref : memrefs)
      if (takesMemRefOf(op, memref.getType()))
        stored[memref.getType()].push_back(memref);

    bool takesAddress = isa<memref::ExtractAlignedPointerAsIndexOp>(op);
    if (takesAddress && isTested(op->getResult(0)))
      tested.insert(stripViews(memrefs[0]));
    // The function of `--copy-fn` takes any address, as `memcpy` does.
    if (takesAddress || isDma(op) || !op->isRegistered() ||
        (isa<UnrealizedConversionCastOp>(op) &&
         !marks::allocator.isOn(op->getParentOp())))
      for (Value memref : memrefs)
        exposed.insert(Site(memref));
  }

  /// Calls `reach` with each memref that `site` may be made from in one step,
  /// and the distance between their first elements.
  void forSources(Site site,
                  function_ref<void(Site, std::optional<int64_t>)> reach) {
    if (!program)
      program.emplace(module);
    Value value = site.getPointer();
    const FunctionModel *model = program->modelAround(value);
    if (!model)
      return;
    for (const Flow &flow : model->pointsTo->flowsInto(value))
      reach(Site(flow.from, site.getInt()), distance(flow.from, value));

    if (auto result = dyn_cast<OpResult>(value)) {
      if (takesMemRefOf(result.getOwner(), value.getType()))
        for (Value entry : stored.lookup(value.getType()))
          reach(Site(entry), 0);
      auto call = dyn_cast<func::CallOp>(result.getOwner());
      if (auto callee = dyn_cast_if_present<func::FuncOp>(
              call ? call.resolveCallableInTable(&symbols) : nullptr))
        for (func::ReturnOp exit : callee.getOps<func::ReturnOp>())
          reach(Site(exit.getOperand(result.getResultNumber()), true), 0);
      return;
    }
    FunctionOpInterface function = model->function;
    if (site.getInt() || value.getParentBlock() != &function.front())
      return;
    auto reachOperand = [&](CallOpInterface call) {
      if (call.getArgOperands().getTypes() == function.getArgumentTypes())
        reach(Site(call.getArgOperands()[cast<BlockArgument>(value)
                                             .getArgNumber()]),
              0);
    };
    for (Operation *call : model->calls)
      reachOperand(cast<CallOpInterface>(call));
    if (model->referencedOtherwise)
      llvm::for_each(indirectCalls, reachOperand);
  }

  ModuleOp module;
  SymbolTableCollection symbols;
  /// Most programs assume nothing, and need none.
  std::optional<Program> program;
  SmallVector<std::pair<Site, Need>> assumed;
  SetVector<Site> exposed;
  DenseSet<Value> tested;
  /// The memrefs that are put in memory. A load may give any of its type.
  DenseMap<Type, SmallVector<Value>> stored;
  SmallVector<CallOpInterface> indirectCalls;
};
} // namespace

AssumedAlignments::AssumedAlignments(ModuleOp module) {
  Tracer tracer(module);
  DenseMap<Site, Need> found = tracer.traceNeeds();
  for (Site site : llvm::make_first_range(found)) {
    Value memref = site.getPointer();
    Need own = found.lookup(Site(memref));
    Need ofCall = found.lookup(Site(memref, true));
    Need need = ofCall.rank() > own.rank() ? ofCall : own;
    needs[memref] = {need.bytes, need.remainder.value_or(0)};
  }
  for (Site site : tracer.traceExposure())
    exposed.insert(site.getPointer());
}

void berth::alignAsAssumed(ModuleOp module) {
  SymbolTableCollection symbols;
  for (auto [site, need] : Tracer(module).traceNeeds()) {
    Operation *op = site.getPointer().getDefiningOp();
    if (auto get = dyn_cast_if_present<memref::GetGlobalOp>(op))
      op = symbols.lookupNearestSymbolFrom(get, get.getNameAttr());
    if (!op || need.remainder.value_or(0))
      continue;
    TypeSwitch<Operation *>(op)
        .Case<memref::AllocOp, memref::AllocaOp, memref::GlobalOp>(
            [&](auto buffer) {
              // A lower one than that of its elements would replace that.
              std::optional<ElementLayout> element = elementLayout(
                  buffer.getType().getElementType(), DataLayout::closest(op));
              if (need.bytes > int64_t(buffer.getAlignment().value_or(
                                   element ? element->alignment : 1)))
                buffer.setAlignment(need.bytes);
            });
  }
}
