#include "Transforms/Boundary/ArgumentChecks.h"

#include "Analysis/Spread.h"
#include "Builders/ArithWriter.h"
#include "Dialect/Marks.h"
#include "Transforms/Boundary/Entry.h"
#include "Transforms/Boundary/StoredLayout.h"
#include "Transforms/Boundary/Wrappers.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace berth;
using Predicate = arith::CmpIPredicate;

constexpr StringLiteral donatedMark = "berth.donated",
                        tensorMark = "berth.tensor";

/// With more buffers than this, the checks share their messages, and a loop
/// compares the pairs. So their code grows only with the number of buffers.
constexpr size_t maxSpelledOut = 6;

namespace {
/// What a buffer may overlap.
enum class Role {
  /// Nothing.
  Exclusive,
  /// A memref that the function writes: no tensor.
  Written,
  Plain,
  /// It was a tensor, so the function takes it never to change.
  Tensor,
};

/// A buffer that the caller lends.
struct Lent {
  unsigned argument;
  /// "result 0".
  std::string name;
  int64_t elementBytes;
  Alignment alignment;
  Role role;
  /// Its first byte and its length, once the checks are being written.
  Value begin = {}, bytes = {};
};

class CheckWriter : ArithWriter {
public:
  explicit CheckWriter(func::FuncOp function)
      : ArithWriter(function.getLoc(), function.getBody()), function(function) {
  }

  void write(MutableArrayRef<Lent> buffers) {
    for (Lent &buffer : buffers)
      measure(buffer);
    checkAlignments(buffers);

    // On a CPU, all memory spaces are parts of one address space.
    bool isFlat = function->getParentOp()->hasAttr(
        LLVM::LLVMDialect::getTargetTripleAttrName());
    llvm::MapVector<StringAttr, SmallVector<Lent>> spaces;
    for (const Lent &buffer : buffers)
      spaces[getStringAttr(
                 isFlat ? "" : Policy::nameOf(typeOf(buffer).getMemorySpace()))]
          .push_back(buffer);
    for (SmallVector<Lent> &group : llvm::make_second_range(spaces))
      checkOverlaps(group);

    auto written = llvm::to_vector(llvm::make_pointer_range(
        llvm::make_range(getBlock()->begin(), getInsertionPoint())));
    for (Operation *op : llvm::reverse(written))
      if (isOpTriviallyDead(op))
        op->erase();
  }

private:
  MemRefType typeOf(const Lent &buffer) {
    return cast<MemRefType>(function.getArgumentTypes()[buffer.argument]);
  }

  /// The gaps of a strided buffer may hold another, so one that is not dense
  /// counts as its first element alone.
  void measure(Lent &buffer) {
    Value memref = function.getArgument(buffer.argument);
    MemRefType type = typeOf(buffer);
    auto address =
        memref::ExtractAlignedPointerAsIndexOp::create(*this, memref);
    marks::compare.set(address);
    Value element = index(buffer.elementBytes), count = index(1);
    SmallVector<Value> sizes;
    for (int64_t i = 0; i < type.getRank(); ++i)
      count = multiply(
          count, sizes.emplace_back(createOrFold<memref::DimOp>(memref, i)));
    buffer.begin = address;
    if (!type.getLayout().isIdentity()) {
      auto layout = memref::ExtractStridedMetadataOp::create(*this, memref);
      Value span = index(1);
      for (auto [size, stride] : llvm::zip(sizes, layout.getStrides()))
        span = add(span, multiply(subtract(size, index(1)), stride));
      count = select(compare(Predicate::eq, span, count), count,
                     leastUnsigned(count, index(1)));
      buffer.begin = add(address, multiply(layout.getOffset(), element));
    }
    buffer.bytes = multiply(count, element);
  }

  void check(Value condition, StringRef subject, const Twine &problem) {
    if (isConstantIntValue(condition, -1))
      return;
    cf::AssertOp::create(
        *this, condition,
        ("berth: " + subject + " of '" + function.getName() + "' " + problem)
            .str())
        ->setAttr(marks::check, getUnitAttr());
  }

  void checkAlignments(ArrayRef<Lent> buffers) {
    llvm::MapVector<std::pair<StringAttr, StringAttr>, Value> excesses;
    for (const Lent &buffer : buffers) {
      auto [bytes, remainder] = buffer.alignment;
      if (bytes == 1)
        continue;
      Value excess = select(
          compare(Predicate::eq, buffer.bytes, index(0)), index(0),
          both(subtract(buffer.begin, index(remainder)), index(bytes - 1)));
      std::string problem =
          remainder ? "is not " + std::to_string(remainder) +
                          " bytes past an address that is aligned to "
                    : "is not aligned to ";
      Value &all =
          excesses[{getStringAttr(buffers.size() > maxSpelledOut ? "an argument"
                                                                 : buffer.name),
                    getStringAttr(problem + Twine(bytes))}];
      all = all ? either(all, excess) : excess;
    }
    for (auto [message, excess] : excesses)
      check(compare(Predicate::eq, excess, index(0)), message.first,
            message.second.strref());
  }

  /// An empty range is apart from all others.
  Value areApart(Value begin, Value end, Value otherBegin, Value otherEnd) {
    return compare(Predicate::uge,
                   createOrFold<arith::MaxUIOp>(begin, otherBegin),
                   leastUnsigned(end, otherEnd));
  }

  /// With the buffers in the order of their roles, an exclusive one is compared
  /// with all after it, and a written one with the tensors.
  struct Pairs {
    size_t firstWritten, firstPlain, firstTensor;
  };

  void checkOverlaps(MutableArrayRef<Lent> buffers) {
    llvm::sort(buffers, [](const Lent &a, const Lent &b) {
      return std::pair(a.role, a.argument) < std::pair(b.role, b.argument);
    });
    auto firstOf = [&](Role role) -> size_t {
      return llvm::count_if(buffers,
                            [&](const Lent &one) { return one.role < role; });
    };
    Pairs pairs{firstOf(Role::Written), firstOf(Role::Plain),
                firstOf(Role::Tensor)};
    if (!pairs.firstPlain)
      return;
    auto ends = llvm::map_to_vector(
        buffers, [&](const Lent &one) { return add(one.begin, one.bytes); });
    if (buffers.size() > maxSpelledOut)
      return checkOverlapsInLoop(buffers, ends, pairs);
    for (size_t i = 0; i < pairs.firstPlain; ++i) {
      Value apart = truth(true);
      for (size_t j = i < pairs.firstWritten ? i + 1 : pairs.firstTensor;
           j < buffers.size(); ++j)
        apart = both(apart, areApart(buffers[i].begin, ends[i],
                                     buffers[j].begin, ends[j]));
      check(apart, buffers[i].name, "overlaps another argument");
    }
  }

  void checkOverlapsInLoop(ArrayRef<Lent> buffers, ValueRange ends,
                           Pairs pairs) {
    InsertionGuard guard(*this);
    auto whole = scf::ExecuteRegionOp::create(*this, TypeRange());
    marks::check.set(whole);
    createBlock(&whole.getRegion());
    setInsertionPoint(scf::YieldOp::create(*this));
    Value zero = index(0), one = index(1), count = index(int64_t(ends.size()));
    Value table = memref::AllocaOp::create(
        *this, MemRefType::get({int64_t(ends.size()), 2}, getIndexType()));
    for (auto [number, buffer, end] : llvm::enumerate(buffers, ends)) {
      Value row = index(int64_t(number));
      memref::StoreOp::create(*this, buffer.begin, table,
                              ValueRange{row, zero});
      memref::StoreOp::create(*this, end, table, ValueRange{row, one});
    }
    auto enterLoop = [&](Value first, Value limit) {
      auto loop = scf::ForOp::create(*this, first, limit, one);
      setInsertionPointToStart(loop.getBody());
      Value row = loop.getInductionVar();
      Value begin = memref::LoadOp::create(*this, table, ValueRange{row, zero});
      Value end = memref::LoadOp::create(*this, table, ValueRange{row, one});
      return std::tuple(row, begin, end);
    };
    auto [row, begin, end] = enterLoop(zero, index(int64_t(pairs.firstPlain)));
    Value first = add(row, one);
    if (pairs.firstWritten != pairs.firstPlain)
      first = select(
          compare(Predicate::ult, row, index(int64_t(pairs.firstWritten))),
          first, index(int64_t(pairs.firstTensor)));
    auto [otherRow, otherBegin, otherEnd] = enterLoop(first, count);
    check(areApart(begin, end, otherBegin, otherEnd), "a written argument",
          "overlaps another argument");
  }

  func::FuncOp function;
};
} // namespace

LogicalResult berth::markArguments(ModuleOp module,
                                   const CompileOptions &options) {
  FailureOr<FunctionOpInterface> entry = checkedEntry(module, options);
  if (failed(entry))
    return failure();
  module.walk<WalkOrder::PreOrder>([&](func::FuncOp function) {
    BitVector donated = *entry == function
                            ? donatedArguments(*entry, options)
                            : BitVector(function.getNumArguments());
    if (!function.isPublic())
      return WalkResult::skip();
    auto unit = UnitAttr::get(module.getContext());
    bool takesMemRefs =
        llvm::any_of(function.getArgumentTypes(), llvm::IsaPred<MemRefType>);
    for (auto [index, type] : llvm::enumerate(function.getArgumentTypes())) {
      if (takesMemRefs && isa<RankedTensorType>(type))
        function.setArgAttr(index, tensorMark, unit);
      auto writable = function.getArgAttrOfType<BoolAttr>(
          index, bufferization::BufferizationDialect::kWritableAttrName);
      if (isa<RankedTensorType, MemRefType>(type) &&
          (donated[index] ||
           (isa<TensorType>(type) && writable && writable.getValue())))
        function.setArgAttr(index, donatedMark, unit);
    }
    return WalkResult::skip();
  });
  return success();
}

Alignment berth::neededAlignment(BlockArgument argument,
                                 const AssumedAlignments &assumed,
                                 const Policy &policy) {
  auto function = cast<func::FuncOp>(argument.getOwner()->getParentOp());
  auto type = cast<MemRefType>(argument.getType());
  int64_t least = storedLayout(type.getElementType(), function)
                      .value_or(ElementLayout())
                      .alignment;
  // It stands for a buffer of the program's own, or holds some.
  if (function.getArgAttr(argument.getArgNumber(), marks::result) &&
      assumed.isExposed(argument))
    least = std::max(least, policy.alignmentIn(type.getMemorySpace()));
  Alignment alignment = assumed.of(argument);
  return alignment.remainder || alignment.bytes > least ? alignment
                                                        : Alignment{least};
}

static bool hasArgumentMarked(func::FuncOp function, StringRef mark) {
  return llvm::any_of(llvm::seq(function.getNumArguments()),
                      [&](unsigned i) { return function.getArgAttr(i, mark); });
}

static bool takesResultOrWorkspace(func::FuncOp function) {
  return hasArgumentMarked(function, marks::result) ||
         hasArgumentMarked(function, marks::arena);
}

/// Whether a workspace has no buffer in it.
static bool isIdle(Value workspace) {
  return llvm::all_of(workspace.getUsers(), [](Operation *user) {
    return isa<memref::DimOp>(user) || marks::compare.isOn(user);
  });
}

static SmallVector<Lent> findLent(func::FuncOp function,
                                  const AssumedAlignments &assumed,
                                  const Policy &policy,
                                  function_ref<bool(Value)> isWritten) {
  bool takesTensors = hasArgumentMarked(function, tensorMark);
  SmallVector<Lent> buffers;
  for (BlockArgument argument : function.getArguments()) {
    unsigned index = argument.getArgNumber();
    auto type = dyn_cast<MemRefType>(argument.getType());
    if (!type || !type.isStrided() || llvm::is_contained(type.getShape(), 0))
      continue;
    // Its own alignment is checked where it is planned.
    if (function.getArgAttr(index, marks::arena)) {
      if (!isIdle(argument))
        buffers.push_back({index, "the workspace", 1, {}, Role::Exclusive});
      continue;
    }
    std::optional<ElementLayout> element =
        storedLayout(type.getElementType(), function);
    if (!element)
      continue;
    auto result = function.getArgAttrOfType<IntegerAttr>(index, marks::result);
    bool isOwn =
        function.getArgAttr(index, donatedMark) ||
        function.getArgAttr(index, LLVM::LLVMDialect::getNoAliasAttrName());
    Role role =
        function.getArgAttr(index, tensorMark) ? Role::Tensor : Role::Plain;
    if (result || (isOwn && isWritten(argument)))
      role = Role::Exclusive;
    else if (role == Role::Plain && takesTensors && isWritten(argument))
      role = Role::Written;
    buffers.push_back(
        {index,
         result
             ? "result " + std::to_string(result.getValue().getLimitedValue())
             : "input " + std::to_string(index),
         element->stride, neededAlignment(argument, assumed, policy), role});
  }
  return buffers;
}

LogicalResult berth::writeArgumentChecks(ModuleOp module,
                                         const CompileOptions &options,
                                         bool isForC) {
  FailureOr<FunctionOpInterface> entry = FunctionOpInterface();
  if (isForC || options.donateAll || !options.donated.empty())
    entry =
        findEntry(module, options.entry, /*required=*/false, module.getLoc());
  if (failed(entry))
    return failure();
  SmallVector<func::FuncOp> functions;
  module.walk<WalkOrder::PreOrder>([&](func::FuncOp function) {
    if (function.isPublic() && !function.isExternal() &&
        (*entry == function || takesResultOrWorkspace(function)))
      functions.push_back(function);
    return WalkResult::skip();
  });
  if (functions.empty())
    return success();

  AssumedAlignments assumed(module);
  std::optional<Program> program;
  std::optional<Spreads> spreads;
  auto isWritten = [&](Value argument) {
    if (!spreads)
      spreads.emplace(program.emplace(module));
    const Spread &spread = spreads->of(argument);
    return !spread.writers.empty() || spread.isLost;
  };
  auto lent = llvm::map_to_vector(functions, [&](func::FuncOp function) {
    return findLent(function, assumed, options.policy, isWritten);
  });
  std::optional<References> references;
  for (auto [function, buffers] : llvm::zip(functions, lent)) {
    // The module's own calls need not keep to the caller's terms.
    if (!buffers.empty() && !takesResultOrWorkspace(function) &&
        !references.emplace(module).to(function).empty())
      references->moveBodyAside(function);
    CheckWriter(function).write(buffers);
  }
  return success();
}
