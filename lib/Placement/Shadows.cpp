#include "Placement/Shadows.h"

#include "Dialect/Marks.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

#include <map>

using namespace mlir;
using namespace berth;

namespace {
/// The operands and the values that one position of a branch or a region op
/// ties together. A shadow needs a lane of its own beside it.
struct Lane {
  struct Sender {
    Operation *op;
    Value value;
    /// Which of its successors, for a branch.
    unsigned successor = 0;
  };

  SmallVector<Sender> senders;
  SmallVector<Value, 2> receivers;
};

/// How the shadow of a memref follows from others.
struct Form {
  enum class Kind { Impossible, Plain, Same, Select, Lane, Call };

  Kind kind = Kind::Impossible;
  SmallVector<Value> inputs = {};
};
} // namespace

static std::optional<Lane> laneOfBlock(BlockArgument argument) {
  Block *block = argument.getOwner();
  Lane lane{{}, {argument}};
  for (auto edge = block->pred_begin(); edge != block->pred_end(); ++edge) {
    auto branch = dyn_cast<BranchOpInterface>((*edge)->back());
    unsigned index = edge.getSuccessorIndex();
    Value value =
        branch ? branch.getSuccessorOperands(index)[argument.getArgNumber()]
               : Value();
    if (!value)
      return std::nullopt;
    lane.senders.push_back({branch, value, index});
  }
  return lane;
}

/// No interface adds a value to an op with regions, so the ops are listed. In
/// each of them, a lane is at the same distance from the end of every list.
static std::optional<Lane> laneOf(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  if (argument && !argument.getOwner()->isEntryBlock())
    return laneOfBlock(argument);
  Operation *op =
      argument ? argument.getOwner()->getParentOp() : value.getDefiningOp();
  size_t fromEnd =
      argument
          ? argument.getOwner()->getNumArguments() - argument.getArgNumber()
          : op->getNumResults() - cast<OpResult>(value).getResultNumber();
  Lane lane;
  auto send = [&](Operation *sender) {
    lane.senders.push_back(
        {sender, sender->getOperand(sender->getNumOperands() - fromEnd)});
  };
  auto receive = [&](ValueRange values) {
    lane.receivers.push_back(values[values.size() - fromEnd]);
  };

  if (auto loop = dyn_cast<scf::WhileOp>(op)) {
    if (argument && argument.getOwner() == loop.getBeforeBody()) {
      send(loop);
      send(loop.getYieldOp());
      receive(loop.getBeforeArguments());
    } else {
      send(loop.getConditionOp());
      receive(loop.getAfterArguments());
      receive(loop.getResults());
    }
    return lane;
  }
  if (isa<scf::ForOp, affine::AffineForOp>(op)) {
    send(op);
    receive(op->getRegion(0).getArguments());
  } else if (!isa<scf::IfOp, scf::IndexSwitchOp, scf::ExecuteRegionOp,
                  affine::AffineIfOp, memref::AllocaScopeOp>(op)) {
    return std::nullopt;
  }
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (block.back().hasTrait<OpTrait::ReturnLike>())
        send(&block.back());
  receive(op->getResults());
  return lane;
}

static Form formOf(Value value, Shadow shadow, const Facts &facts,
                   const OriginSet &heap) {
  using enum Form::Kind;
  const PointsTo &pointsTo = facts.pointsTo;
  if (!heap.intersects(pointsTo.originsOf(value)) ||
      (shadow == Shadow::Flag ? heap.contains(pointsTo.originsOf(value))
                              : !pointsTo.hasOffsetBase(value)))
    return {Plain};

  Operation *op = value.getDefiningOp();
  SmallVector<Value> inputs =
      llvm::map_to_vector(pointsTo.flowsInto(value), std::mem_fn(&Flow::from));
  if (isa_and_nonnull<CallOpInterface>(op)) {
    ArrayRef<unsigned> entering = pointsTo.originsAt(value);
    auto isUnknown = [&](unsigned origin) {
      return pointsTo.origins()[origin].kind == Origin::Kind::Unknown;
    };
    if (inputs.empty() && entering.size() == 1)
      return {Plain};
    if (inputs.size() == 1 && entering.empty())
      return {Same, inputs};
    return {pointsTo.offsetsBase(value) || llvm::any_of(entering, isUnknown)
                ? Impossible
                : Call,
            inputs};
  }
  if (pointsTo.isSource(value))
    return {};
  if (op && !op->getNumRegions())
    return {isa<SelectLikeOpInterface>(op) ? Select : Same, inputs};
  std::optional<::Lane> lane = laneOf(value);
  if (!lane)
    return {};
  return {Lane, llvm::map_to_vector(lane->senders,
                                    std::mem_fn(&::Lane::Sender::value))};
}

DenseSet<Value> berth::findUnshadowed(const Facts &facts, const OriginSet &heap,
                                      Shadow shadow) {
  DenseMap<Value, SmallVector<Value, 1>> dependants;
  SetVector<Value> found;
  for (Value value : facts.pointsTo.values()) {
    Form form = formOf(value, shadow, facts, heap);
    if (form.kind == Form::Kind::Impossible)
      found.insert(value);
    for (Value input : form.inputs)
      dependants[input].push_back(value);
  }
  for (size_t i = 0; i < found.size(); ++i)
    found.insert_range(dependants[found[i]]);
  return {found.begin(), found.end()};
}

static Type typeOf(Shadow shadow, MLIRContext *context) {
  return shadow == Shadow::Flag ? Type(IntegerType::get(context, 1))
                                : IndexType::get(context);
}

Value Shadows::of(Value memref, Shadow shadow) {
  if (auto found = standIns.find({memref, shadow}); found != standIns.end())
    return found->second;
  OpBuilder detached(memref.getContext());
  return standIns[{memref, shadow}] =
             UnrealizedConversionCastOp::create(
                 detached, memref.getLoc(), typeOf(shadow, memref.getContext()),
                 ValueRange())
                 .getResult(0);
}

/// A callee that shifts nothing returns an operand just if it returns its
/// address.
Value Shadows::ofCall(OpBuilder &builder, Value result, Shadow shadow) {
  Location location = result.getLoc();
  auto flag = [&](bool outcome) -> Value {
    return arith::ConstantOp::create(builder, location,
                                     builder.getBoolAttr(outcome));
  };
  Value address = writeAddress(builder, result);
  Value answer = address;
  auto unlessItIs = [&](Value other, Value itsShadow) {
    auto same =
        arith::CmpIOp::create(builder, location, arith::CmpIPredicate::eq,
                              address, writeAddress(builder, other));
    marks::compare.set(same);
    answer =
        arith::SelectOp::create(builder, location, same, itsShadow, answer);
  };
  if (shadow == Shadow::Flag) {
    ArrayRef<unsigned> entering = facts.pointsTo.originsAt(result);
    answer = flag(llvm::any_of(
        entering, [&](unsigned origin) { return heap.test(origin); }));
    for (unsigned origin : entering)
      if (memref::GlobalOp global = facts.pointsTo.origins()[origin].global)
        unlessItIs(memref::GetGlobalOp::create(builder, location,
                                               global.getType(),
                                               global.getSymName()),
                   flag(false));
  }
  for (const Flow &flow : facts.pointsTo.flowsInto(result))
    unlessItIs(flow.from, of(flow.from, shadow));
  return answer;
}

static void send(const Lane::Sender &sender, Value value) {
  if (auto branch = dyn_cast<BranchOpInterface>(sender.op))
    branch.getSuccessorOperands(sender.successor).append(value);
  else if (auto loop = dyn_cast<affine::AffineForOp>(sender.op))
    loop.getInitsMutable().append(value);
  else
    sender.op->insertOperands(sender.op->getNumOperands(), value);
}

void Shadows::connect() {
  // All lanes are read before any is added, which moves the ends of the lists.
  SmallVector<std::pair<Lane, Shadow>> lanes;
  DenseSet<Key> inLanes;
  // By the number of the result.
  std::multimap<unsigned, std::pair<Key, Form>, std::greater<>> computed;
  for (size_t i = 0; i < standIns.size(); ++i) {
    auto [memref, shadow] = (standIns.begin() + i)->first;
    Form form = formOf(memref, shadow, facts, heap);
    for (Value &input : form.inputs)
      input = of(input, shadow);
    if (form.kind != Form::Kind::Lane) {
      auto result = dyn_cast<OpResult>(memref);
      computed.insert(
          {result ? result.getResultNumber() : 0, {{memref, shadow}, form}});
    } else if (!inLanes.contains({memref, shadow})) {
      lanes.emplace_back(*laneOf(memref), shadow);
      for (Value receiver : lanes.back().first.receivers)
        inLanes.insert({receiver, shadow});
    }
  }

  // Each goes right after its op, and may need that of an earlier result.
  for (auto &[key, form] : llvm::make_second_range(computed)) {
    auto [memref, shadow] = key;
    ArrayRef<Value> inputs = form.inputs;
    OpBuilder builder(memref.getContext());
    builder.setInsertionPointAfterValue(memref);
    Location location = memref.getLoc();
    Value made;
    if (form.kind == Form::Kind::Same)
      made = inputs.front();
    else if (form.kind == Form::Kind::Select)
      made = arith::SelectOp::create(
          builder, location,
          memref.getDefiningOp<SelectLikeOpInterface>().getCondition(),
          inputs[0], inputs[1]);
    else if (form.kind == Form::Kind::Call)
      made = ofCall(builder, memref, shadow);
    else if (shadow == Shadow::Block)
      made = writeAddress(builder, memref);
    else
      made = arith::ConstantOp::create(builder, location,
                                       builder.getBoolAttr(heap.intersects(
                                           facts.pointsTo.originsOf(memref))));
    real[of(memref, shadow)] = made;
  }

  for (auto &[lane, shadow] : lanes) {
    for (const Lane::Sender &sender : lane.senders)
      send(sender, of(sender.value, shadow));
    for (Value receiver : lane.receivers) {
      // It may have a plainer shadow already, or need none.
      Value standIn = standIns.lookup({receiver, shadow});
      standIn = real.contains(standIn) ? Value() : standIn;
      Type type = typeOf(shadow, receiver.getContext());
      if (Operation *op = receiver.getDefiningOp()) {
        newResults[op].emplace_back(type, standIn);
        continue;
      }
      Value argument =
          receiver.getParentBlock()->addArgument(type, receiver.getLoc());
      if (standIn)
        real[standIn] = argument;
    }
  }
}

void Shadows::finish() {
  for (auto &[op, added] : newResults) {
    SmallVector<Type> types(op->getResultTypes());
    llvm::append_range(types, llvm::make_first_range(added));
    Operation *wider = Operation::create(
        op->getLoc(), op->getName(), types, op->getOperands(),
        op->getDiscardableAttrDictionary(), op->getPropertiesStorage(),
        op->getSuccessors(), op->getNumRegions());
    OpBuilder(op).insert(wider);
    for (auto [from, to] : llvm::zip(op->getRegions(), wider->getRegions()))
      to.takeBody(from);
    unsigned number = op->getNumResults();
    op->replaceAllUsesWith(wider->getResults().take_front(number));
    op->erase();
    for (Value standIn : llvm::make_second_range(added))
      if (Value result = wider->getResult(number++); standIn)
        real[standIn] = result;
  }
  for (Value standIn : llvm::make_second_range(standIns)) {
    Value value = real.at(standIn);
    while (real.contains(value))
      value = real.at(value);
    standIn.replaceAllUsesWith(value);
  }
  for (Value standIn : llvm::make_second_range(standIns))
    standIn.getDefiningOp()->erase();
}
