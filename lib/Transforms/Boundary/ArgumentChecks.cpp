#include "Transforms/Boundary/ArgumentChecks.h"

#include "Analysis/ForwardAliases.h"
#include "Builders/ArithWriter.h"
#include "Dialect/Marks.h"
#include "Transforms/Boundary/Entry.h"
#include "Transforms/Boundary/Wrappers.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace berth;

/// With more buffers than this, the checks share their messages, and a loop
/// compares the pairs. So their code grows only with the number of buffers.
constexpr size_t maxUnrolledChecks = 6;

namespace {
/// An argument with its address and its length at run time.
struct MeasuredArgument {
  const ArgumentContract *contract;
  Value begin, bytes;
};

/// Where each `OverlapRule` starts, among buffers that are sorted by their
/// rules. An exclusive buffer is compared with all after it, and a written one
/// with the tensors.
struct RuleBoundaries {
  size_t firstWritten, firstPlain, firstTensor;
};

class ArgumentCheckWriter : ArithWriter {
public:
  explicit ArgumentCheckWriter(func::FuncOp function)
      : ArithWriter(function.getLoc(), function.getBody()), function(function) {
  }

  void write(ArrayRef<ArgumentContract> contracts) {
    auto buffers = llvm::map_to_vector(
        contracts, [&](const ArgumentContract &one) { return measure(one); });
    checkAlignments(buffers);

    // On a CPU, all memory spaces are parts of one address space.
    bool isFlat = function->getParentOp()->hasAttr(
        LLVM::LLVMDialect::getTargetTripleAttrName());
    llvm::MapVector<StringAttr, SmallVector<MeasuredArgument>> bySpace;
    for (const MeasuredArgument &buffer : buffers) {
      Attribute space = typeOf(*buffer.contract).getMemorySpace();
      bySpace[getStringAttr(isFlat ? "" : Policy::nameOf(space))].push_back(
          buffer);
    }
    for (SmallVector<MeasuredArgument> &inSpace :
         llvm::make_second_range(bySpace))
      checkOverlaps(inSpace);

    auto written = llvm::to_vector(llvm::make_pointer_range(
        llvm::make_range(getBlock()->begin(), getInsertionPoint())));
    for (Operation *op : llvm::reverse(written))
      if (isOpTriviallyDead(op))
        op->erase();
  }

private:
  MemRefType typeOf(const ArgumentContract &contract) {
    return cast<MemRefType>(function.getArgumentTypes()[contract.argument]);
  }

  /// The gaps of a strided buffer may hold another buffer, so one that is not
  /// dense counts as its first element alone.
  MeasuredArgument measure(const ArgumentContract &contract) {
    Value memref = function.getArgument(contract.argument);
    MemRefType type = typeOf(contract);
    Value begin = memref::ExtractAlignedPointerAsIndexOp::create(*this, memref);
    marks::compare.set(begin);
    Value elementBytes = index(contract.elementBytes), count = index(1);
    SmallVector<Value> sizes;
    for (int64_t i = 0; i < type.getRank(); ++i) {
      sizes.push_back(createOrFold<memref::DimOp>(memref, i));
      count = multiply(count, sizes.back());
    }
    if (!type.getLayout().isIdentity()) {
      auto layout = memref::ExtractStridedMetadataOp::create(*this, memref);
      Value span = index(1);
      for (auto [size, stride] : llvm::zip(sizes, layout.getStrides()))
        span = add(span, multiply(subtract(size, index(1)), stride));
      Value isDense = compare(Predicate::eq, span, count);
      count = select(isDense, count, minUnsigned(count, index(1)));
      begin = add(begin, multiply(layout.getOffset(), elementBytes));
    }
    return {&contract, begin, multiply(count, elementBytes)};
  }

  void writeCheck(Value condition, StringRef subject, const Twine &problem) {
    if (matchPattern(condition, m_One()))
      return;
    marks::check.set(cf::AssertOp::create(
        *this, condition,
        ("berth: " + subject + " of '" + function.getName() + "' " + problem)
            .str()));
  }

  /// Writes the low bits by which `buffer` misses its alignment. An empty
  /// buffer misses none.
  Value writeMisalignment(const MeasuredArgument &buffer) {
    auto [bytes, remainder] = buffer.contract->alignment;
    Value isEmpty = compare(Predicate::eq, buffer.bytes, index(0));
    Value zero = index(0);
    Value shifted = subtract(buffer.begin, index(remainder));
    return select(isEmpty, zero, bitAnd(shifted, index(bytes - 1)));
  }

  /// Writes one check for each message.
  void checkAlignments(ArrayRef<MeasuredArgument> buffers) {
    llvm::MapVector<std::pair<StringAttr, StringAttr>, Value> byMessage;
    for (const MeasuredArgument &buffer : buffers) {
      auto [bytes, remainder] = buffer.contract->alignment;
      if (bytes == 1)
        continue;
      std::string subject = buffers.size() > maxUnrolledChecks
                                ? "an argument"
                                : buffer.contract->name;
      std::string problem =
          remainder ? "is not " + std::to_string(remainder) +
                          " bytes past an address that is aligned to "
                    : "is not aligned to ";
      Value own = writeMisalignment(buffer);
      Value &all = byMessage[{getStringAttr(subject),
                              getStringAttr(problem + Twine(bytes))}];
      all = all ? bitOr(all, own) : own;
    }
    for (auto [message, misalignment] : byMessage)
      writeCheck(compare(Predicate::eq, misalignment, index(0)), message.first,
                 message.second.strref());
  }

  /// An empty range is disjoint from all others.
  Value areDisjoint(Value begin, Value end, Value otherBegin, Value otherEnd) {
    Value laterBegin = maxUnsigned(begin, otherBegin);
    return compare(Predicate::uge, laterBegin, minUnsigned(end, otherEnd));
  }

  void checkOverlaps(MutableArrayRef<MeasuredArgument> buffers) {
    llvm::sort(buffers, [](MeasuredArgument a, MeasuredArgument b) {
      return std::pair(a.contract->rule, a.contract->argument) <
             std::pair(b.contract->rule, b.contract->argument);
    });
    auto firstWith = [&](OverlapRule rule) -> size_t {
      return llvm::count_if(buffers, [&](const MeasuredArgument &buffer) {
        return buffer.contract->rule < rule;
      });
    };
    RuleBoundaries rules{firstWith(OverlapRule::Written),
                         firstWith(OverlapRule::Plain),
                         firstWith(OverlapRule::Tensor)};
    if (!rules.firstPlain)
      return;
    auto ends = llvm::map_to_vector(buffers, [&](MeasuredArgument buffer) {
      return add(buffer.begin, buffer.bytes);
    });
    if (buffers.size() > maxUnrolledChecks)
      return checkOverlapsInLoop(buffers, ends, rules);
    for (size_t i = 0; i < rules.firstPlain; ++i) {
      Value disjoint = boolean(true);
      for (size_t j = i < rules.firstWritten ? i + 1 : rules.firstTensor;
           j < buffers.size(); ++j)
        disjoint = bitAnd(disjoint, areDisjoint(buffers[i].begin, ends[i],
                                                buffers[j].begin, ends[j]));
      writeCheck(disjoint, buffers[i].contract->name,
                 "overlaps another argument");
    }
  }

  /// Stores the ranges in a table on the stack, and loops over its pairs.
  void checkOverlapsInLoop(ArrayRef<MeasuredArgument> buffers, ValueRange ends,
                           RuleBoundaries rules) {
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
    auto [row, begin, end] = enterLoop(zero, index(int64_t(rules.firstPlain)));
    Value firstOther = add(row, one);
    if (rules.firstWritten != rules.firstPlain) {
      Value isExclusive =
          compare(Predicate::ult, row, index(int64_t(rules.firstWritten)));
      firstOther =
          select(isExclusive, firstOther, index(int64_t(rules.firstTensor)));
    }
    auto [otherRow, otherBegin, otherEnd] = enterLoop(firstOther, count);
    writeCheck(areDisjoint(begin, end, otherBegin, otherEnd),
               "a written argument", "overlaps another argument");
  }

  func::FuncOp function;
};
} // namespace

static bool takesResultOrWorkspace(func::FuncOp function) {
  return llvm::any_of(function.getArguments(), [](Value argument) {
    return marks::result.isOn(argument) || marks::arena.isOn(argument);
  });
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
  // Built on first use, since few contracts depend on who writes.
  std::optional<Program> program;
  std::optional<ForwardAliasAnalysis> forward;
  auto isWritten = [&](Value argument) {
    if (!forward)
      forward.emplace(program.emplace(module));
    return forward->aliasesOf(argument).mayBeWritten();
  };
  auto allContracts =
      llvm::map_to_vector(functions, [&](func::FuncOp function) {
        return findArgumentContracts(function, assumed, options.policy,
                                     isWritten);
      });
  for (auto [function, contracts] : llvm::zip(functions, allContracts)) {
    // The module's own calls need not keep the contracts.
    if (!contracts.empty() && !takesResultOrWorkspace(function))
      separateFromInternalCalls(module, function);
    ArgumentCheckWriter(function).write(contracts);
  }
  return success();
}
