#include "Analysis/AliasAnalysis.h"

#include "Analysis/ForwardAliases.h"
#include "Dialect/Marks.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace berth;

/// Arguments are compared pair by pair only if they are at most this many.
constexpr unsigned maxComparedArguments = 64;

/// Returns the function whose argument `value` is, or null.
static FunctionOpInterface functionTaking(Value value) {
  if (!isa<BlockArgument>(value) || !value.getParentBlock()->isEntryBlock())
    return nullptr;
  return dyn_cast<FunctionOpInterface>(value.getParentBlock()->getParentOp());
}

/// Whether `value` is an argument that its function's signature declares to
/// overlap nothing else.
static bool isDeclaredNoAlias(Value value, bool trustsNoAliasAttr = true) {
  FunctionOpInterface function = functionTaking(value);
  return function &&
         (marks::result.isOn(value) ||
          (trustsNoAliasAttr &&
           function.getArgAttr(cast<BlockArgument>(value).getArgNumber(),
                               LLVM::LLVMDialect::getNoAliasAttrName())));
}

BufferAliasAnalysis::BufferAliasAnalysis(const Program &program,
                                         bool trustsNoAliasAttr)
    : program(program) {
  for (const FunctionModel &model : program.functions())
    classifyOrigins(model, trustsNoAliasAttr);
  // Callers come first. One in a cycle that has not had its turn answers from
  // its signature alone, which is safe.
  for (const FunctionModel *model : llvm::reverse(program.calleesFirst()))
    refineByCallers(*model);
  for (bool repeats = true; repeats;) {
    repeats = false;
    for (const FunctionModel *model : llvm::reverse(program.calleesFirst()))
      repeats |= findConstantArguments(*model) && model->recursive;
  }
}

/// Returns whether it found more arguments that a caller may bind to a
/// constant.
bool BufferAliasAnalysis::findConstantArguments(const FunctionModel &model) {
  OriginSet found;
  for (Operation *call : model.calls)
    for (auto [argument, operand] :
         llvm::zip(model.graph->function().getArguments(), call->getOperands()))
      if (isMemRef(operand) && mayBeConstant(operand))
        found |= model.pointsTo->originsOf(argument);
  return classes.find(&model)->second.maybeConstant |= found;
}

void BufferAliasAnalysis::classifyOrigins(const FunctionModel &model,
                                          bool trustsNoAliasAttr) {
  const PointsTo &pointsTo = *model.pointsTo;
  OriginClasses &own = classes[&model];
  ForwardAliasAnalysis forward(program);
  for (auto [index, origin] : llvm::enumerate(pointsTo.origins())) {
    bool isReachable = origin.isExposed() || origin.givenOutAt;
    if (origin.isConstant()) {
      own.constants.set(index);
      own.maybeConstant.set(index);
      continue;
    }
    if (origin.global || origin.kind == Origin::Kind::Unknown) {
      (origin.global ? own.mutableGlobals : own.unknown).set(index);
      isReachable = true;
    } else if (isDeclaredNoAlias(origin.value, trustsNoAliasAttr)) {
      noAliasArguments.insert(origin.value);
    } else if (origin.kind == Origin::Kind::Argument) {
      own.sharedArguments.set(index);
      isReachable = true;
      // A donated argument that is only read may overlap another.
      if (marks::tensor.isOn(origin.value) ||
          (marks::donated.isOn(origin.value) &&
           !forward.aliasesOf(origin.value).writers.empty()))
        own.checkedArguments.set(index);
    }
    if (isReachable)
      own.reachable.set(index);
  }

  // A wait for a transfer does not name the buffers that it completes.
  OriginUnion transferred(pointsTo);
  for (Value value : pointsTo.values())
    if (!pointsTo.waitsOn(value).empty())
      transferred.add(value);
  own.reachable |= transferred.origins();
}

/// Whether `operand`, of a call, is the callee's only way to a buffer, and no
/// other thread has one.
bool BufferAliasAnalysis::isPrivateTo(OpOperand &operand) const {
  Operation *call = operand.getOwner();
  const FunctionModel &caller = *program.modelAround(call);
  const PointsTo &pointsTo = *caller.pointsTo;
  const OriginSet &origins = pointsTo.originsOf(operand.get());
  auto isPrivate = [&](unsigned index) {
    const Origin &origin = pointsTo.origins()[index];
    if (origin.isExposed() || !origin.value)
      return false;
    return origin.isOwned() || origin.value.getDefiningOp<memref::AllocaOp>() ||
           isNoAliasArgument(origin.value);
  };
  auto overlaps = [&](OpOperand &other) {
    return &other != &operand && isMemRef(other.get()) &&
           pointsTo.originsOf(other.get()).intersects(origins);
  };
  return !caller.graph->unorderedParentOf(call) &&
         llvm::all_of(origins, isPrivate) &&
         llvm::none_of(call->getOpOperands(), overlaps);
}

void BufferAliasAnalysis::refineByCallers(const FunctionModel &model) {
  OriginClasses &own = classes.find(&model)->second;
  ArrayRef<Origin> origins = model.pointsTo->origins();
  auto operandFor = [&](unsigned origin, Operation *call) -> OpOperand & {
    return call->getOpOperand(origins[origin].argumentNumber());
  };
  if (model.referencedOtherwise ||
      llvm::any_of(model.calls,
                   [&](Operation *call) { return !program.modelAround(call); }))
    return;
  if (model.isOnlyCalledByName()) {
    OriginSet exclusive;
    for (unsigned index : own.sharedArguments) {
      if (llvm::all_of(model.calls, [&](Operation *call) {
            return isPrivateTo(operandFor(index, call));
          })) {
        exclusive.set(index);
        noAliasArguments.insert(origins[index].value);
      }
    }
    // They stay reachable, since a caller may have shown them to external code.
    own.sharedArguments.subtract(exclusive);
  }

  if (!model.calls.empty() &&
      own.sharedArguments.count() > maxComparedArguments)
    return;
  for (Operation *call : model.calls)
    for (unsigned a : own.sharedArguments)
      for (unsigned b : own.sharedArguments)
        if (a < b && !own.overlappingInCalls.contains({a, b}) &&
            alias(operandFor(a, call).get(), operandFor(b, call).get()))
          own.overlappingInCalls.insert({a, b});
  own.areCallsKnown = true;
}

/// Whether a shared argument among `a` may overlap another among `b`.
bool BufferAliasAnalysis::mayArgumentsOverlap(const FunctionModel &model,
                                              const OriginSet &a,
                                              const OriginSet &b) const {
  const OriginClasses &own = classes.at(&model);
  if (!a.intersects(own.sharedArguments) || !b.intersects(own.sharedArguments))
    return false;
  if (!own.areCallsKnown)
    return true;
  OriginSet first = a & own.sharedArguments, second = b & own.sharedArguments;
  if (!model.isOnlyCalledByName() && !own.checkedArguments.contains(first) &&
      !own.checkedArguments.contains(second))
    return true;
  if (!own.overlappingInCalls.empty())
    for (unsigned x : first)
      for (unsigned y : second)
        if (own.overlappingInCalls.contains(std::minmax(x, y)))
          return true;
  return false;
}

AliasResult BufferAliasAnalysis::alias(const FunctionModel &model,
                                       const OriginSet &a,
                                       const OriginSet &b) const {
  const OriginClasses &own = classes.at(&model);
  auto pairsUp = [&](const OriginSet &one, const OriginSet &other) {
    return (a.intersects(one) && b.intersects(other)) ||
           (b.intersects(one) && a.intersects(other));
  };
  bool mayOverlap = (a.intersects(b) && !own.constants.contains(a & b)) ||
                    pairsUp(own.unknown, own.reachable) ||
                    pairsUp(own.mutableGlobals, own.sharedArguments) ||
                    mayArgumentsOverlap(model, a, b);
  return mayOverlap ? AliasResult::MayAlias : AliasResult::NoAlias;
}

AliasResult BufferAliasAnalysis::alias(Value a, Value b) const {
  const FunctionModel *model = program.modelAround(a);
  if (!model || !model->pointsTo->contains(a) || !model->pointsTo->contains(b))
    return AliasResult::MayAlias;
  AliasResult result = alias(*model, model->pointsTo->originsOf(a),
                             model->pointsTo->originsOf(b));
  return result && a == b ? AliasResult(AliasResult::MustAlias) : result;
}

/// Returns what `op` does to `memref`, leaving its regions aside.
ModRefResult
BufferAliasAnalysis::getOwnModRef(Operation *op, Value memref,
                                  const FunctionModel &model) const {
  const PointsTo &pointsTo = *model.pointsTo;
  auto call = dyn_cast<CallOpInterface>(op);
  UnnamedEffects unnamed =
      call ? pointsTo.summaryOf(call).unnamed : unnamedEffectsOf(op);
  bool isReachable =
      pointsTo.originsOf(memref).intersects(classes.at(&model).reachable);
  // At a barrier, the accesses of other threads take effect.
  bool isThreadShared =
      unnamed.synchronizes && model.graph->unorderedParentOf(op) != nullptr;
  bool reads = isThreadShared || (isReachable && unnamed.reads);
  bool writes = isThreadShared || (isReachable && unnamed.writes);

  auto mayBeMemRef = [&](Value operand) {
    return isMemRef(operand) && alias(operand, memref);
  };
  if (call) {
    for (auto [operand, may] :
         llvm::zip(call.getArgOperands(), pointsTo.summaryOf(call).arguments)) {
      if (!mayBeMemRef(operand))
        continue;
      reads |= may.reads || may.exposed;
      writes |= may.writes || may.exposed || may.freed;
    }
  } else {
    for (OpOperand &use : op->getOpOperands()) {
      if (!mayBeMemRef(use.get()))
        continue;
      OperandAccess access = describeAccess(use, *model.graph);
      reads |= access.reads;
      writes |= access.writes || access.frees;
    }
  }
  return (reads ? ModRefResult::getRef() : ModRefResult::getNoModRef())
      .merge(writes ? ModRefResult::getMod() : ModRefResult::getNoModRef());
}

ModRefResult BufferAliasAnalysis::getModRef(Operation *op, Value memref) const {
  const FunctionModel *model = program.modelAround(op);
  if (!model || !model->pointsTo->contains(memref))
    return ModRefResult::getModAndRef();
  ModRefResult result = ModRefResult::getNoModRef();
  op->walk([&](Operation *nested) {
    result = result.merge(model->graph->contains(nested)
                              ? getOwnModRef(nested, memref, *model)
                              : ModRefResult::getModAndRef());
    return result.isModAndRef() ? WalkResult::interrupt()
                                : WalkResult::advance();
  });
  return result;
}

bool BufferAliasAnalysis::mayBeConstant(Value memref) const {
  const FunctionModel *model = program.modelAround(memref);
  if (!model)
    return false;
  return !model->pointsTo->contains(memref) ||
         model->pointsTo->originsOf(memref).intersects(
             classes.at(model).maybeConstant);
}

bool BufferAliasAnalysis::isNoAliasArgument(Value value) const {
  return noAliasArguments.contains(value);
}

void BufferAliasAnalysis::print(const FunctionModel &model,
                                raw_ostream &os) const {
  ArrayRef<Origin> origins = model.pointsTo->origins();
  auto setOf = [](unsigned origin) {
    OriginSet set;
    set.set(origin);
    return set;
  };
  for (auto [index, origin] : llvm::enumerate(origins)) {
    if (origin.kind != Origin::Kind::Argument &&
        origin.kind != Origin::Kind::Unknown)
      continue;
    SmallVector<std::string> others;
    for (unsigned other : llvm::seq<unsigned>(origins.size()))
      if (other != index && alias(model, setOf(index), setOf(other)))
        others.push_back(origins[other].label());
    os << "    " << origin.label() << ": "
       << (others.empty() ? "nothing" : llvm::join(others, ", "));
    if (isNoAliasArgument(origin.value))
      os << " (noalias)";
    if (classes.at(&model).maybeConstant.test(index))
      os << " (may be constant)";
    os << "\n";
  }
}

//===- Planned programs ---------------------------------------------------===//

bool berth::isPlacedBuffer(Value value) {
  if (auto view = value.getDefiningOp<memref::ViewOp>())
    return marks::arena.isOn(view.getSource());
  return value.getDefiningOp<memref::ReinterpretCastOp>() &&
         marks::buffer.isOn(value);
}

/// Returns the value at which the buffer that `memref` shows starts.
static Value plannedRootOf(Value memref) {
  return stripViews(memref, [](const ViewInfo &view) {
    return !marks::buffer.isOn(view.result) &&
           !marks::instance.isOn(view.result);
  });
}

/// Whether `root` starts a buffer that no other live one overlaps.
static bool isIdentifiedBuffer(Value root) {
  return isDeclaredNoAlias(root) ||
         isa_and_nonnull<memref::AllocOp, memref::AllocaOp>(
             root.getDefiningOp()) ||
         (marks::buffer.isOn(root) && viewDefining(root));
}

AliasResult berth::aliasWithinOp(Value a, Value b) {
  if (a == b)
    return AliasResult::MustAlias;
  Value first = plannedRootOf(a), second = plannedRootOf(b);
  if (first == second || marks::arena.isOn(first) || marks::arena.isOn(second))
    return AliasResult::MayAlias;
  // Any other root, such as the result of a branch, may be any buffer.
  auto areApart = [](Value identified, Value other) {
    return isIdentifiedBuffer(identified) &&
           (isIdentifiedBuffer(other) || functionTaking(other) ||
            other.getDefiningOp<memref::GetGlobalOp>());
  };
  return areApart(first, second) || areApart(second, first)
             ? AliasResult::NoAlias
             : AliasResult::MayAlias;
}
