// Probes go in last, where few kinds of ops touch memory, but before LLVM
// optimizes, so each access of the source is there. By then a load of an
// element looks like a load of a descriptor; only its location, which every
// lowering hands on, tells them apart.

#include "Run/Probes.h"

#include "Analysis/Transfers.h"
#include "Builders/MemRefTypes.h"
#include "Dialect/Marks.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace berth;

/// The key, in the metadata of a location, of the type of the elements accessed
/// there.
constexpr StringLiteral accessMark = "berth.access";

/// The element type of the ranked memref that `op` reads or writes, or null.
static Type elementAccessedBy(Operation *op) {
  auto declared = dyn_cast<MemoryEffectOpInterface>(op);
  if (!declared || isTransferOp(op) ||
      llvm::any_of(op->getOperandTypes(), llvm::IsaPred<UnrankedMemRefType>))
    return nullptr;
  SmallVector<MemoryEffects::EffectInstance> effects;
  declared.getEffects(effects);
  for (const MemoryEffects::EffectInstance &effect : effects)
    if (effect.getValue() &&
        isa<MemoryEffects::Read, MemoryEffects::Write>(effect.getEffect()))
      if (auto type = dyn_cast<MemRefType>(effect.getValue().getType()))
        return type.getElementType();
  return nullptr;
}

void berth::markArrayAccesses(ModuleOp module) {
  Builder builder(module);
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (marks::allocator.isOn(op) || marks::counted.isOn(op))
      return WalkResult::skip();
    if (Type element = elementAccessedBy(op))
      op->setLoc(builder.getFusedLoc(
          op->getLoc(), builder.getDictionaryAttr(builder.getNamedAttr(
                            accessMark, TypeAttr::get(element)))));
    return WalkResult::advance();
  });
}

static Type elementMarkedAt(Location location) {
  auto fused = dyn_cast<FusedLocWith<DictionaryAttr>>(location);
  auto mark = fused ? fused.getMetadata().getAs<TypeAttr>(accessMark) : nullptr;
  return mark ? mark.getValue() : nullptr;
}

namespace {
/// Adds probes to the functions of one module.
class ProbeInserter {
public:
  ProbeInserter(ModuleOp module, Probe probe)
      : builder(module.getLoc(), module.getContext()), symbols(module),
        converter(module.getContext()), layout(module), probe(probe) {}

  void addTo(LLVM::LLVMFuncOp function) {
    // The calls of an adapter stand for what it does.
    if (marks::allocator.isOn(function))
      return;
    name = usersName(function.getName());
    function.walk([&](Operation *op) {
      builder.setInsertionPoint(op);
      builder.setLoc(op->getLoc());
      addBefore(op);
    });
  }

  std::vector<ProbeSite> sites;

private:
  /// The name of `function` without what outlining and wrappers have appended.
  StringRef usersName(StringRef function) const {
    for (;;) {
      auto [stem, suffix] = function.rsplit('.');
      if (!addedSuffix.match(suffix) || !symbols.lookup(stem))
        return function;
      function = stem;
    }
  }

  void addBefore(Operation *op) {
    TypeSwitch<Operation *>(op)
        .Case([&](LLVM::LoadOp load) {
          addValue(ProbeKind::Read, load.getAddr(), load.getType());
        })
        .Case([&](LLVM::StoreOp store) {
          addValue(ProbeKind::Write, store.getAddr(),
                   store.getValue().getType());
        })
        .Case<LLVM::AtomicRMWOp, LLVM::AtomicCmpXchgOp>([&](auto atomic) {
          addValue(ProbeKind::Write, atomic.getPtr(),
                   atomic.getVal().getType());
        })
        .Case<LLVM::MemcpyOp, LLVM::MemmoveOp>([&](auto copy) {
          addBlock(ProbeKind::Read, copy.getSrc(), copy.getLen());
          addBlock(ProbeKind::Write, copy.getDst(), copy.getLen());
        })
        .Case([&](LLVM::MemsetOp set) {
          addBlock(ProbeKind::Write, set.getDst(), set.getLen());
        })
        .Case([&](LLVM::MaskedLoadOp load) {
          addLanes(ProbeKind::Read, load.getData(), load.getMask(),
                   load.getType());
        })
        .Case([&](LLVM::MaskedStoreOp store) {
          addLanes(ProbeKind::Write, store.getData(), store.getMask(),
                   store.getValue().getType());
        })
        .Case([&](LLVM::masked_gather load) {
          addLanes(ProbeKind::Read, load.getPtrs(), load.getMask(),
                   load.getType());
        })
        .Case([&](LLVM::masked_scatter store) {
          addLanes(ProbeKind::Write, store.getPtrs(), store.getMask(),
                   store.getValue().getType());
        })
        .Case([&](LLVM::masked_expandload load) {
          addLanes(ProbeKind::Read, load.getPtr(), load.getMask(),
                   load.getType(),
                   /*packed=*/true);
        })
        .Case([&](LLVM::masked_compressstore store) {
          addLanes(ProbeKind::Write, store.getPtr(), store.getMask(),
                   store.getValue().getType(), /*packed=*/true);
        })
        .Case([&](LLVM::CallOp call) {
          Operation *callee =
              call.getCallee() ? symbols.lookup(*call.getCallee()) : nullptr;
          if (callee &&
              (marks::allocator.isOn(callee) || call.getCallee() == "free"))
            report(addSite(ProbeKind::Call, {}, 0), constant(0), constant(0));
        });
  }

  /// The size of the elements that the current op accesses; 0 unless it is an
  /// array access.
  uint64_t markedElementBytes() {
    Type element = elementMarkedAt(builder.getLoc());
    Type lowered = element ? converter.convertType(element) : nullptr;
    return lowered ? llvm::alignTo(bytesOf(lowered),
                                   layout.getTypeABIAlignment(lowered))
                   : 0;
  }

  /// The size of `type`, without the padding that a data layout gives a vector.
  uint64_t bytesOf(Type type) const {
    auto vector = dyn_cast<VectorType>(type);
    if (!vector)
      return layout.getTypeSize(type).getKnownMinValue();
    uint64_t bits = layout.getTypeSizeInBits(vector.getElementType());
    return llvm::divideCeil(bits * vector.getNumElements(), 8);
  }

  void addValue(ProbeKind kind, Value pointer, Type type) {
    uint64_t bytes = bytesOf(type), element = markedElementBytes();
    // The mark of a linalg op speaks of one operand only.
    if (element && (!isa<VectorType>(type) || element > bytes))
      element = bytes;
    report(addSite(kind, pointer, element), addressOf(pointer),
           constant(bytes));
  }

  void addBlock(ProbeKind kind, Value pointer, Value bytes) {
    if (cast<IntegerType>(bytes.getType()).getWidth() < 64)
      bytes = LLVM::ZExtOp::create(builder, builder.getI64Type(), bytes);
    report(addSite(kind, pointer, markedElementBytes()), addressOf(pointer),
           bytes);
  }

  /// Probes each lane of a masked access. `where` is the first lane's pointer,
  /// or a vector of one for each. If `packed`, a lane that is masked off takes
  /// no room.
  void addLanes(ProbeKind kind, Value where, Value mask, Type type,
                bool packed = false) {
    auto vector = cast<VectorType>(type);
    uint64_t size = bytesOf(vector.getElementType());
    uint64_t site = addSite(kind, where, markedElementBytes() ? size : 0);
    bool scattered = isa<VectorType>(where.getType());
    Value address = scattered ? Value() : addressOf(where);
    Value all = constant(size), none = constant(0);
    for (int64_t lane = 0; lane < vector.getNumElements(); ++lane) {
      auto laneOf = [&](Value lanes) -> Value {
        return LLVM::ExtractElementOp::create(builder, lanes, constant(lane));
      };
      Value bytes = LLVM::SelectOp::create(builder, laneOf(mask), all, none);
      if (scattered)
        address = addressOf(laneOf(where));
      report(site, address, bytes);
      address = LLVM::AddOp::create(builder, address, packed ? bytes : all);
    }
  }

  uint64_t addSite(ProbeKind kind, Value where, uint64_t elementBytes) {
    auto pointer =
        where ? dyn_cast<LLVM::LLVMPointerType>(getElementTypeOrSelf(where))
              : nullptr;
    sites.push_back(
        {kind, builder.getLoc(), name.str(), elementBytes,
         pointer && pointer.getAddressSpace() == scratchpadSpaceNumber});
    return sites.size() - 1;
  }

  Value constant(uint64_t number) {
    return LLVM::ConstantOp::create(builder, builder.getI64Type(),
                                    int64_t(number));
  }
  Value addressOf(Value pointer) {
    return LLVM::PtrToIntOp::create(builder, builder.getI64Type(), pointer);
  }

  /// Writes a call of the probe. A call by address needs no symbol, which could
  /// clash with the user's.
  void report(uint64_t site, Value address, Value bytes) {
    Type word = builder.getI64Type();
    Value callee = LLVM::IntToPtrOp::create(
        builder, builder.getType<LLVM::LLVMPointerType>(),
        constant(reinterpret_cast<uintptr_t>(probe)));
    LLVM::CallOp::create(
        builder,
        LLVM::LLVMFunctionType::get(builder.getType<LLVM::LLVMVoidType>(),
                                    {word, word, word}),
        ValueRange{callee, constant(site), address, bytes});
  }

  ImplicitLocOpBuilder builder;
  SymbolTable symbols;
  LLVMTypeConverter converter;
  DataLayout layout;
  Probe probe;
  llvm::Regex addedSuffix{"^(kernel[0-9]+|body|call|provided)(_[0-9]*)*$"};
  StringRef name;
};
} // namespace

std::vector<ProbeSite> berth::addProbes(ModuleOp module, Probe probe) {
  ProbeInserter prober(module, probe);
  for (LLVM::LLVMFuncOp function : module.getOps<LLVM::LLVMFuncOp>())
    prober.addTo(function);
  return std::move(prober.sites);
}
