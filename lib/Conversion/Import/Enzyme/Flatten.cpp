// Enzyme gives each element of a `linalg.generic` a cache of its own, with one
// value. A memref of such caches can hold the values instead:
//
//   %c = enzyme.init : !enzyme.Cache<f32>
//   enzyme.push %c, %x                      ->  memref.store %x, %m[%i]
//   memref.store %c, %m[%i]
//
// The memrefs of one cache type that meet in any op, with whatever holds them,
// are an alias class. A class is flattened whole or not at all.

#include "Analysis/Program.h"
#include "Conversion/Import/Enzyme/Enzyme.h"
#include "Conversion/Import/Import.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace berth;
using namespace berth::enzyme;

static bool isMemRefOf(Type type, Type cacheType) {
  auto memref = dyn_cast<MemRefType>(type);
  return memref && memref.getElementType() == cacheType;
}

static bool holdsCaches(Type type, Type cacheType) {
  return type
      .walk([&](Type part) {
        return WalkResult(success(!isMemRefOf(part, cacheType)));
      })
      .wasInterrupted();
}

/// Returns the values that `op` takes, defines or passes values to.
static SmallVector<Value> valuesAt(Operation *op) {
  SmallVector<Value> values = op->getOperands();
  llvm::append_range(values, op->getResults());
  for (Region &region : op->getRegions())
    llvm::append_range(values, region.getArguments());
  for (Block *next : op->getSuccessors())
    llvm::append_range(values, next->getArguments());
  return values;
}

static bool isGeneric(Operation *op) {
  return isa<linalg::GenericOp>(op) || nameOf(op) == "genericAdjoint";
}

static bool isStore(Operation *op) {
  return isa<memref::StoreOp, affine::AffineStoreOp>(op);
}

static bool isPutInMemory(OpOperand &use) {
  Operation *op = use.getOwner();
  return isa<linalg::YieldOp>(op) ||
         (isStore(op) && use.getOperandNumber() == 0) ||
         llvm::is_contained({"push", "set"}, nameOf(op));
}

namespace {
class CacheAliasClass {
public:
  explicit CacheAliasClass(Type cacheType) : cacheType(cacheType) {}

  /// Finds the caches of the class, and returns whether each holds one value.
  bool check() {
    for (Value container : containers) {
      auto function = dyn_cast<FunctionOpInterface>(
          container.getParentBlock()->getParentOp());
      if (function && isExported(function) && isa<BlockArgument>(container) &&
          container.getParentBlock()->isEntryBlock())
        return refuse(function, "a caller from outside gives it");
      if (Operation *maker = container.getDefiningOp();
          maker && !isKnown(maker))
        return refuse(maker, "it comes from an op that may do anything");
      for (OpOperand &use : container.getUses())
        if (!checkUse(use))
          return false;
    }
    return llvm::all_of(stored,
                        [&](Value cache) { return isPushedOnce(cache); }) &&
           llvm::all_of(loaded,
                        [&](Value cache) { return isPoppedOnce(cache); });
  }

  void remark() const {
    Value first = containers.front();
    emitRemark(first.getLoc(), "the caches in this ")
        .append(first.getType(), " are not flattened: ", reason)
        .attachNote(cause->getLoc())
        .append("because of this '", cause->getName(), "'");
  }

  void flatten() {
    for (Value cache : loaded)
      cache.setType(heldBy(cacheType));
    for (Operation *pop : pops) {
      pop->getResult(0).replaceAllUsesWith(pop->getOperand(0));
      pop->erase();
    }
    for (Value cache : stored) {
      Operation *push = pushes.at(cache);
      Value value = push->getOperand(1);
      push->erase();
      cache.replaceAllUsesWith(value);
      cache.getDefiningOp()->erase();
    }
  }

  void retype() const {
    AttrTypeReplacer replacer;
    replacer.addReplacement([&](MemRefType type) -> Type {
      return isMemRefOf(type, cacheType) ? type.clone(heldBy(cacheType)) : type;
    });
    for (Value container : containers)
      container.setType(replacer.replace(container.getType()));
  }

  /// The values whose types have memrefs of the caches.
  SmallVector<Value> containers;
  SymbolTableCollection *symbols = nullptr;
  bool keepsBuffersInSight = false;

private:
  bool refuse(Operation *op, StringRef why) {
    cause = op;
    reason = why;
    return false;
  }

  /// Whether all that `op` does with a memref of caches can be seen.
  bool isKnown(Operation *op) const {
    if (auto call = dyn_cast<func::CallOp>(op)) {
      auto callee = symbols->lookupNearestSymbolFrom<func::FuncOp>(
          op, call.getCalleeAttr());
      return callee && !callee.isExternal();
    }
    if (isa<func::ReturnOp>(op))
      return !isExported(cast<FunctionOpInterface>(op->getParentOp()));
    return isGeneric(op) || isStore(op) ||
           llvm::is_contained({"init", "push", "pop", "set", "get"},
                              nameOf(op)) ||
           isa<memref::AllocOp, memref::AllocaOp, memref::DeallocOp,
               memref::DimOp, memref::LoadOp, affine::AffineLoadOp,
               memref::SubViewOp, memref::CastOp, memref::CollapseShapeOp,
               memref::ExpandShapeOp, memref::ReinterpretCastOp,
               memref::TransposeOp, arith::SelectOp, linalg::YieldOp,
               BranchOpInterface, RegionBranchOpInterface,
               RegionBranchTerminatorOpInterface>(op);
  }

  bool checkUse(OpOperand &use) {
    Operation *op = use.getOwner();
    if (!isKnown(op))
      return refuse(op, "an op that may do anything has it");
    if (!isMemRefOf(use.get().getType(), cacheType))
      return true;
    if (keepsBuffersInSight && wouldNest(use))
      return refuse(op, "the buffers in a memref of memrefs that is itself in "
                        "memory could not be freed");
    if (isa<memref::LoadOp, affine::AffineLoadOp>(op))
      loaded.insert(op->getResult(0));
    else if (isStore(op) && use.getOperandNumber() == 1)
      stored.insert(op->getOperand(0));
    if (!isGeneric(op))
      return true;
    Block &body = op->getRegion(0).front();
    unsigned number = use.getOperandNumber();
    if (number < body.getNumArguments())
      loaded.insert(body.getArgument(number));
    unsigned inputs = op->getNumOperands() - body.back().getNumOperands();
    if (number < inputs)
      return true;
    stored.insert(body.back().getOperand(number - inputs));
    return isa<linalg::GenericOp>(op) || refuse(op, "caches cannot be added");
  }

  /// Whether a memref of memrefs would be put in memory. Caches that stay
  /// become memrefs too.
  bool wouldNest(OpOperand &use) const {
    auto held = dyn_cast<MemRefType>(heldBy(cacheType));
    return held && (isPutInMemory(use) || isCache(held.getElementType()) ||
                    isa<MemRefType>(held.getElementType()));
  }

  bool isPushedOnce(Value cache) {
    Operation *maker = cache.getDefiningOp();
    if (!maker || nameOf(maker) != "init")
      return refuse(*cache.user_begin(), "a cache that is stored is not new");
    SmallVector<Operation *> users(cache.getUsers());
    if (users.size() == 2 && nameOf(users[0]) != "push")
      std::swap(users[0], users[1]);
    if (users.size() != 2 || nameOf(users[0]) != "push" ||
        users[0]->getOperand(0) != cache ||
        users[0]->getBlock() != maker->getBlock() ||
        users[1]->getBlock() != maker->getBlock() ||
        !users[0]->isBeforeInBlock(users[1]))
      return refuse(maker, "a cache does not get exactly one push before it is "
                           "stored");
    pushes[cache] = users[0];
    return true;
  }

  bool isPoppedOnce(Value cache) {
    if (cache.use_empty())
      return true;
    Operation *pop = *cache.user_begin();
    bool repeats = false;
    for (Operation *op = pop; op->getBlock() != cache.getParentBlock();
         op = op->getParentOp()) {
      repeats = !isa<scf::IfOp, scf::IndexSwitchOp, affine::AffineIfOp>(
          op->getParentOp());
      if (repeats)
        break;
    }
    if (!cache.hasOneUse() || nameOf(pop) != "pop" || repeats)
      return refuse(pop, "a cache that is loaded has more to do than one pop");
    pops.push_back(pop);
    return true;
  }

  Type cacheType;
  SetVector<Value> stored, loaded;
  DenseMap<Value, Operation *> pushes;
  SmallVector<Operation *> pops;
  Operation *cause = nullptr;
  StringRef reason;
};
} // namespace

static llvm::MapVector<Value, CacheAliasClass>
aliasClassesOf(ModuleOp module, Type cacheType,
               SymbolTableCollection &symbols) {
  llvm::EquivalenceClasses<Value> classes;
  SetVector<Value> all;
  module.walk([&](Operation *op) {
    SmallVector<Value> values = valuesAt(op);
    Operation *other = op->getParentOp();
    if (auto call = dyn_cast<func::CallOp>(op))
      other = symbols.lookupNearestSymbolFrom(op, call.getCalleeAttr());
    else if (!endsBlock(op))
      other = nullptr;
    if (other)
      llvm::append_range(values, valuesAt(other));
    if (auto function = dyn_cast_if_present<func::FuncOp>(other))
      for (Block &block : function.getBody())
        if (isa<func::ReturnOp>(block.back()))
          llvm::append_range(values, block.back().getOperands());
    llvm::erase_if(values, [&](Value value) {
      return !holdsCaches(value.getType(), cacheType);
    });
    all.insert_range(values);
    for (Value value : values)
      classes.unionSets(values.front(), value);
  });
  llvm::MapVector<Value, CacheAliasClass> aliasClasses;
  for (Value value : all) {
    CacheAliasClass &aliasClass =
        aliasClasses.try_emplace(classes.getLeaderValue(value), cacheType)
            .first->second;
    aliasClass.containers.push_back(value);
    aliasClass.symbols = &symbols;
  }
  return aliasClasses;
}

/// Returns the cache types that are elements of memrefs, outer ones first.
static SetVector<Type> cacheTypesIn(ModuleOp module) {
  SetVector<Type> cacheTypes;
  DenseSet<Type> seen;
  module.walk([&](Operation *op) {
    for (Value value : valuesAt(op))
      if (seen.insert(value.getType()).second)
        value.getType().walk<WalkOrder::PreOrder>([&](MemRefType type) {
          if (isCache(type.getElementType()))
            cacheTypes.insert(type.getElementType());
        });
  });
  return cacheTypes;
}

/// Gives each function the types that its body now has.
static void matchSignatures(ModuleOp module) {
  module.walk([](func::FuncOp function) {
    if (function.isExternal())
      return;
    SmallVector<Type> results(function.getResultTypes());
    for (Block &block : function.getBody())
      if (isa<func::ReturnOp>(block.back()))
        results = llvm::to_vector(block.back().getOperandTypes());
    function.setType(FunctionType::get(
        function.getContext(), function.front().getArgumentTypes(), results));
  });
}

/// Flattens the classes of the first cache type that has any to flatten, and
/// returns whether it found one. What they held may be caches in turn.
static bool flattenOne(ModuleOp module, bool keepsBuffersInSight,
                       bool remarks) {
  SymbolTableCollection symbols;
  for (Type cacheType : cacheTypesIn(module)) {
    bool isPlain = BaseMemRefType::isValidElementType(heldBy(cacheType));
    bool changed = false;
    for (auto &[leader, aliasClass] :
         aliasClassesOf(module, cacheType, symbols)) {
      aliasClass.keepsBuffersInSight = keepsBuffersInSight;
      if (!isPlain && remarks) {
        emitRemark(aliasClass.containers.front().getLoc())
            << "these caches are not flattened: no memref can hold "
            << heldBy(cacheType);
      } else if (isPlain && aliasClass.check()) {
        aliasClass.retype();
        aliasClass.flatten();
        changed = true;
      } else if (remarks) {
        aliasClass.remark();
      }
    }
    if (changed)
      return true;
  }
  return false;
}

LogicalResult berth::flattenCaches(ModuleOp module, bool keepsBuffersInSight) {
  if (failed(checkOps(module)))
    return failure();
  while (flattenOne(module, keepsBuffersInSight, /*remarks=*/false))
    matchSignatures(module);
  flattenOne(module, keepsBuffersInSight, /*remarks=*/true);
  return success();
}
