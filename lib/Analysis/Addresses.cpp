// A worklist over values, each with its *depth*: 0 for the address itself, 1
// for a memref or a pointer whose memory holds it, 2 for one that holds that,
// and so on. Order and the callers of a callee are not told apart.

#include "Analysis/Addresses.h"

#include "Analysis/Access.h"
#include "Dialect/Marks.h"
#include "berth/Dialect.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace berth;

constexpr unsigned maxDepth = 4;

/// Whether a value of this type may hold a pointer, or be a handle of a buffer.
static bool mayHoldPointer(Type type) {
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return mayHoldPointer(array.getElementType());
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type))
    return llvm::any_of(record.getBody(), mayHoldPointer);
  return !isa<BaseMemRefType, IntegerType, IndexType, FloatType, ComplexType,
              VectorType>(type) &&
         !isSignal(type) && !isa<BerthDialect>(type.getDialect());
}

SmallVector<Value> berth::addressesFrom(Operation *op) {
  if (marks::compare.isOn(op))
    return {};
  if (isa<memref::ExtractAlignedPointerAsIndexOp>(op))
    return {op->getResult(0)};
  SmallVector<Value> addresses;
  for (Value result : op->getResults()) {
    Type type = result.getType();
    if (mayHoldPointer(type) && !takesMemRefOf(op, type))
      addresses.push_back(result);
  }
  return addresses;
}

bool berth::dropsAddress(Operation *op) {
  APInt mask;
  if (isa<arith::AndIOp>(op))
    return matchPattern(op->getOperand(1), m_ConstantInt(&mask)) &&
           mask.isIntN(24);
  return isa<arith::RemUIOp, arith::RemSIOp, arith::SIToFPOp, arith::UIToFPOp,
             memref::DimOp, memref::RankOp>(op) ||
         (op->getNumResults() == 1 && op->getResult(0).getType().isInteger(1));
}

static bool hasArgumentAttr(Operation *op, unsigned number, StringRef name) {
  auto function = dyn_cast_if_present<FunctionOpInterface>(op);
  return function && number < function.getNumArguments() &&
         function.getArgAttr(number, name);
}

bool berth::freesArgument(Operation *function, unsigned number) {
  StringRef name = SymbolTable::getSymbolName(function);
  // The last two are C++'s `operator delete` and `operator delete[]`.
  bool isKnown =
      llvm::is_contained({"free", "realloc", "reallocarray", "free_sized",
                          "free_aligned_sized", "_aligned_free",
                          "_mlir_memref_to_llvm_free", "mlirFree",
                          "mlirAlignedFree"},
                         name) ||
      name.starts_with("_ZdlPv") || name.starts_with("_ZdaPv");
  return (isKnown && number == 0) ||
         hasArgumentAttr(function, number,
                         LLVM::LLVMDialect::getAllocatedPointerAttrName());
}

bool berth::mayKeepArgument(Operation *function, unsigned number) {
  return !hasArgumentAttr(function, number,
                          LLVM::LLVMDialect::getNoCaptureAttrName());
}

/// Whether `place` is the same part of `array` each time.
static bool isFixedPart(Value place, Value array) {
  Operation *op = place.getDefiningOp();
  return place == array || matchPattern(place, m_Constant()) ||
         (isa_and_nonnull<ViewLikeOpInterface>(op) &&
          llvm::all_of(op->getOperands(), [&](Value operand) {
            return isFixedPart(operand, array);
          }));
}

/// Whether each op that may read `part` comes after `store` in its block.
static bool isReadOnlyAfter(Value part, Operation *store) {
  return llvm::all_of(part.getUsers(), [&](Operation *user) {
    if (isMemoryEffectFree(user) && !endsBlock(user) && !user->getNumRegions())
      return llvm::all_of(user->getResults(), [&](Value result) {
        return isReadOnlyAfter(result, store);
      });
    if (isa<MemoryEffectOpInterface>(user) && !endsBlock(user) &&
        !hasEffect<MemoryEffects::Read>(user) &&
        (hasEffect<MemoryEffects::Write>(user, part) ||
         hasEffect<MemoryEffects::Free>(user, part)))
      return true;
    Operation *peer = store->getBlock()->findAncestorOpInBlock(*user);
    return peer && store->isBeforeInBlock(peer);
  });
}

bool AddressUses::ArrayStore::isRenewed() const {
  return isa<memref::StoreOp, affine::AffineStoreOp, LLVM::StoreOp>(op) &&
         llvm::all_of(op->getOperands().drop_front(),
                      [&](Value place) { return isFixedPart(place, array); }) &&
         isReadOnlyAfter(array, op);
}

void AddressUses::add(const AddressUses &other) {
  forwarded |= other.forwarded;
  returned |= other.returned;
  lost |= other.lost;
  freedAt = freedAt ? freedAt : other.freedAt;
  mayBeFreedAt = mayBeFreedAt ? mayBeFreedAt : other.mayBeFreedAt;
  keptAt = keptAt ? keptAt : other.keptAt;
  stores.append(other.stores);
  tasks.append(other.tasks);
}

/// Returns the induction variables that count up from `use`, if its op is a
/// loop.
static SmallVector<Value> countersFrom(OpOperand &use) {
  auto loop = dyn_cast<LoopLikeOpInterface>(use.getOwner());
  auto affineLoop = dyn_cast<affine::AffineForOp>(use.getOwner());
  auto firsts = loop ? loop.getLoopLowerBounds() : std::nullopt;
  bool isFirst =
      affineLoop
          ? llvm::is_contained(affineLoop.getLowerBoundOperands(), use.get())
          : firsts && llvm::is_contained(*firsts, OpFoldResult(use.get()));
  return isFirst ? loop.getLoopInductionVars().value_or(SmallVector<Value>())
                 : SmallVector<Value>();
}

/// One run of the worklist, from values of the function `home`.
class AddressFollower::AddressWalk {
public:
  AddressWalk(Operation *home, AddressFollower &follower)
      : home(home), follower(follower) {}

  AddressUses run(ArrayRef<Value> values, unsigned firstDepth) {
    add(values, firstDepth);
    for (size_t next = 0; next != found.size();) {
      auto [value, depth] = found[next++];
      for (OpOperand &use : value.getUses())
        visit(use, depth);
    }
    return std::move(uses);
  }

private:
  static Operation *functionOf(Operation *op) {
    return op->getParentOfType<FunctionOpInterface>();
  }

  void lose() { uses.lost = true; }

  void add(Value value, unsigned depth) {
    if ((isMemRef(value) && !depth) || depth > maxDepth)
      lose();
    else
      found.insert({value, depth});
  }
  void add(ValueRange values, unsigned depth) {
    for (Value value : values)
      add(value, depth);
  }

  void noteTask(Operation *task, Signals signals) {
    const Completion &completion =
        follower.waits.after(task, std::move(signals));
    if (functionOf(task) == home)
      uses.tasks.emplace_back(task, &completion);
    else if (completion.outlives)
      lose();
  }

  void visit(OpOperand &use, unsigned depth) {
    Operation *op = use.getOwner();
    Operation *scope = use.get().getParentBlock()->getParentOp();
    for (Operation *around = op; around != scope;
         around = around->getParentOp())
      if (std::optional<Signals> signals = signalsOf(around))
        noteTask(around, std::move(*signals));

    add(countersFrom(use), depth);
    SmallVector<Edge, 0> edges = findEdges(op);
    for (const Edge &edge : edges) {
      for (auto [operand, input] : edge.forwarded) {
        if (operand != &use)
          continue;
        uses.forwarded |= functionOf(op) == home;
        add(input, depth);
      }
    }
    if (!edges.empty())
      return;
    if (op->hasTrait<OpTrait::ReturnLike>() &&
        op->getParentOp() == functionOf(op))
      visitReturn(use, depth);
    else if (endsBlock(op))
      lose();
    else if (auto call = dyn_cast<CallOpInterface>(op))
      visitCall(call, use, depth);
    else if (isMemoryEffectFree(op) && !op->getNumRegions())
      visitPure(op, depth);
    else if (auto access = dyn_cast<MemoryEffectOpInterface>(op))
      visitAccess(access, use, depth);
    else
      visitUnknown(use, depth);
  }

  void visitPure(Operation *op, unsigned depth) {
    if (isa<memref::ExtractStridedMetadataOp>(op))
      add(op->getResult(0), depth);
    else if (!dropsAddress(op))
      add(op->getResults(), depth);
  }

  void visitReturn(OpOperand &use, unsigned depth) {
    Operation *exit = use.getOwner(), *function = exit->getParentOp();
    // The caller could read the array, and a coroutine puts its results in an
    // `async.value`.
    if ((function == home && depth) ||
        exit->getName().getDialectNamespace() == "async")
      return lose();
    uses.returned |= function == home;
    returns[function].emplace_back(use.getOperandNumber(), depth);
    for (Operation *call : calls[function])
      add(call->getResult(use.getOperandNumber()), depth);
  }

  void visitCall(CallOpInterface call, OpOperand &use, unsigned depth) {
    OperandRange arguments = call.getArgOperands();
    unsigned number =
        use.getOperandNumber() -
        (arguments.empty() ? 0 : arguments.getBeginOperandIndex());
    if (number >= arguments.size() || marks::counted.isOn(call) ||
        marks::allocator.isOn(call))
      return;
    for (Operation *op : follower.calleesOf(call)) {
      auto callee = dyn_cast_if_present<FunctionOpInterface>(op);
      if (!callee || callee.isExternal()) {
        visitExternal(call, op, number, depth);
      } else if (number >= callee.getNumArguments()) {
        lose();
      } else {
        add(callee.getArgument(number), depth);
        if (calls[op].insert(call))
          for (auto [result, resultDepth] : returns[op])
            add(call->getResult(result), resultDepth);
      }
    }
  }

  void visitExternal(CallOpInterface call, Operation *callee, unsigned number,
                     unsigned depth) {
    bool looksLikeFree = !depth && call.getArgOperands().size() == 1 &&
                         !call->getNumResults() &&
                         mayHoldPointer(call.getArgOperands()[0].getType());
    // A callback that looks like `free` may well be that.
    if (callee ? !depth && freesArgument(callee, number) : looksLikeFree)
      uses.freedAt = call;
    else if (looksLikeFree && mayKeepArgument(callee, number))
      uses.mayBeFreedAt = call;
    if (depth || mayKeepArgument(callee, number))
      uses.keptAt = call;
    add(addressesFrom(call), 0);
    for (const ReturnedSignals &task : tasksOfExternal(call))
      noteTask(call, task.after(call));
  }

  void visitAccess(MemoryEffectOpInterface op, OpOperand &use, unsigned depth) {
    SmallVector<MemoryEffects::EffectInstance> effects;
    op.getEffects(effects);
    bool isPlace = false, isRead = false;
    for (const MemoryEffects::EffectInstance &effect : effects) {
      if (effect.getValue() != use.get())
        continue;
      isPlace = true;
      isRead |= isa<MemoryEffects::Read>(effect.getEffect());
      if (!depth && isa<MemoryEffects::Free>(effect.getEffect()))
        uses.freedAt = op;
    }
    if (isRead && depth) {
      for (Value result : op->getResults())
        add(result, isMemRef(result) ? depth : depth - 1);
      for (Region &region : op->getRegions())
        add(region.getArguments(), depth - 1);
    } else if (!isPlace) {
      add(addressesFrom(op), depth);
    }
    // What is written is the value itself, or what is read through it.
    bool mayBeWritten = isPlace ? isRead && depth : op->getNumOperands() != 1;
    if (!mayBeWritten)
      return;
    for (const MemoryEffects::EffectInstance &effect : effects)
      if (isa<MemoryEffects::Write>(effect.getEffect()) &&
          effect.getValue() != use.get())
        store(use, effect.getValue(), isPlace ? depth : depth + 1);
  }

  void store(OpOperand &stored, Value place, unsigned depth) {
    // `llvm.getelementptr` is view-like too, though not on memrefs.
    Value array = place;
    while (auto view =
               array ? array.getDefiningOp<ViewLikeOpInterface>() : nullptr)
      array = view.getViewSource();
    if (!array ||
        !isa_and_nonnull<memref::AllocOp, memref::AllocaOp, LLVM::AllocaOp>(
            array.getDefiningOp()))
      return lose();
    if (functionOf(stored.getOwner()) != home)
      return add(array, depth);
    uses.stores.push_back({stored.getOwner(), array});
    if (follower.arrays.try_emplace({array, depth}).second) {
      AddressUses inArray = follower.follow(array, depth);
      follower.arrays[{array, depth}] = std::move(inArray);
    }
    // An array whose contents come back to it is walked here, once.
    if (const auto &known = follower.arrays[{array, depth}])
      uses.add(*known);
    else
      add(array, depth);
  }

  void visitUnknown(OpOperand &use, unsigned depth) {
    Operation *op = use.getOwner();
    if (isa<LLVM::AtomicRMWOp, LLVM::AtomicCmpXchgOp>(op) &&
        use.getOperandNumber())
      return lose();
    if (!op->isRegistered())
      uses.keptAt = op;
    add(addressesFrom(op), 0);
    for (Region &region : op->getRegions())
      for (Value argument : region.getArguments())
        if (argument.getType() == use.get().getType() &&
            mayHoldPointer(argument.getType()))
          add(argument, depth);
    // The op may keep a token in another of its operands, as in a group.
    uses.forwarded |=
        functionOf(op) == home && mayHoldPointer(use.get().getType()) &&
        llvm::any_of(op->getOperandTypes(), [&](Type type) {
          return type != use.get().getType() && mayHoldPointer(type);
        });
  }

  Operation *home;
  AddressFollower &follower;
  AddressUses uses;
  SetVector<std::pair<Value, unsigned>> found;
  /// For each callee, the calls by which the address has come into it, and the
  /// results, with their depths, by which it leaves.
  DenseMap<Operation *, SetVector<Operation *>> calls;
  DenseMap<Operation *, SmallVector<std::pair<unsigned, unsigned>>> returns;
};

AddressUses AddressFollower::follow(ArrayRef<Value> values, unsigned depth) {
  Operation *home =
      values.front().getDefiningOp()->getParentOfType<FunctionOpInterface>();
  return AddressWalk(home, *this).run(values, depth);
}
