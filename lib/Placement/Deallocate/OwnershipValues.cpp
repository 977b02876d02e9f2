#include "Placement/Deallocate/OwnershipValues.h"

#include "Dialect/Marks.h"
#include "Placement/Deallocate/Guards.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"

#include <map>

using namespace mlir;
using namespace berth;

/// How the ownership value of a memref follows from those of its `inputs`.
struct berth::OwnershipRule {
  enum class Kind {
    Impossible,
    /// A constant indicator, or the memref's own address. It has no inputs.
    Direct,
    /// That of the one input, as for a view.
    SameAsInput,
    /// A select between those of the two inputs.
    Select,
    /// A further block argument or result, to which the inputs' are forwarded.
    Forwarded,
    /// That of the input whose address a call has returned, if any.
    Call,
  };

  Kind kind = Kind::Impossible;
  SmallVector<Value> inputs = {};
};

static OwnershipRule ruleForCallResult(Value result, SmallVector<Value> inputs,
                                       const PointsTo &pointsTo) {
  using enum OwnershipRule::Kind;
  ArrayRef<unsigned> entering = pointsTo.originsAt(result);
  if (inputs.empty() && entering.size() == 1)
    return {Direct};
  if (inputs.size() == 1 && entering.empty())
    return {SameAsInput, std::move(inputs)};
  bool mayBeUnknown = llvm::any_of(entering, [&](unsigned origin) {
    return pointsTo.origins()[origin].kind == Origin::Kind::Unknown;
  });
  return {mayBeUnknown || pointsTo.offsetsBase(result) ? Impossible : Call,
          std::move(inputs)};
}

static OwnershipRule ruleFor(Value memref, OwnershipValue kind,
                             const PointsTo &pointsTo, const OriginSet &heap) {
  using enum OwnershipRule::Kind;
  const OriginSet &origins = pointsTo.originsOf(memref);
  if (!heap.intersects(origins))
    return {Direct};
  if (kind == OwnershipValue::Indicator ? heap.contains(origins)
                                        : !pointsTo.hasOffsetBase(memref))
    return {Direct};

  Operation *op = memref.getDefiningOp();
  SmallVector<Value> inputs =
      llvm::map_to_vector(pointsTo.flowsInto(memref), std::mem_fn(&Flow::from));
  if (isa_and_nonnull<CallOpInterface>(op))
    return ruleForCallResult(memref, std::move(inputs), pointsTo);
  if (pointsTo.isSource(memref))
    return {Impossible};
  if (op && !op->getNumRegions())
    return {isa<SelectLikeOpInterface>(op) ? Select : SameAsInput, inputs};
  std::optional<ForwardedPosition> position = forwardedPositionOf(memref);
  if (!position)
    return {Impossible};
  return {Forwarded,
          llvm::map_to_vector(position->senders,
                              std::mem_fn(&ForwardedPosition::Sender::value))};
}

DenseSet<Value> berth::findMemRefsWithout(OwnershipValue kind,
                                          const PointsTo &pointsTo,
                                          const OriginSet &heap) {
  DenseMap<Value, SmallVector<Value, 1>> dependants;
  SetVector<Value> found;
  for (Value memref : pointsTo.values()) {
    OwnershipRule rule = ruleFor(memref, kind, pointsTo, heap);
    if (rule.kind == OwnershipRule::Kind::Impossible)
      found.insert(memref);
    for (Value input : rule.inputs)
      dependants[input].push_back(memref);
  }
  for (size_t i = 0; i < found.size(); ++i)
    found.insert_range(dependants[found[i]]);
  return {found.begin(), found.end()};
}

static Type typeOf(OwnershipValue kind, MLIRContext *context) {
  if (kind == OwnershipValue::Indicator)
    return IntegerType::get(context, 1);
  return IndexType::get(context);
}

static Value writeBool(OpBuilder &builder, Location location, bool value) {
  return arith::ConstantOp::create(builder, location,
                                   builder.getBoolAttr(value));
}

Value OwnershipValueWriter::request(Value memref, OwnershipValue kind) {
  Value &placeholder = placeholders[{memref, kind}];
  if (!placeholder) {
    OpBuilder detached(memref.getContext());
    placeholder = UnrealizedConversionCastOp::create(
                      detached, memref.getLoc(),
                      typeOf(kind, memref.getContext()), ValueRange())
                      .getResult(0);
  }
  return placeholder;
}

// The callee offsets no base pointer, so `result` is one of the call's operands
// exactly if it has the address of that operand.
Value OwnershipValueWriter::writeForCall(OpBuilder &builder, Value result,
                                         OwnershipValue kind) {
  Location location = result.getLoc();
  Value address = writeAddress(builder, result);
  Value answer = address;
  auto overrideIfResultIs = [&](Value other, Value valueOfOther) {
    auto same =
        arith::CmpIOp::create(builder, location, arith::CmpIPredicate::eq,
                              address, writeAddress(builder, other));
    marks::compare.set(same);
    answer =
        arith::SelectOp::create(builder, location, same, valueOfOther, answer);
  };
  if (kind == OwnershipValue::Indicator) {
    ArrayRef<unsigned> entering = pointsTo.originsAt(result);
    auto isOnHeap = [&](unsigned origin) { return heap.test(origin); };
    answer = writeBool(builder, location, llvm::any_of(entering, isOnHeap));
    for (unsigned origin : entering) {
      memref::GlobalOp global = pointsTo.origins()[origin].global;
      if (!global)
        continue;
      Value fetched = memref::GetGlobalOp::create(
          builder, location, global.getType(), global.getSymName());
      overrideIfResultIs(fetched, writeBool(builder, location, false));
    }
  }
  for (const Flow &flow : pointsTo.flowsInto(result))
    overrideIfResultIs(flow.from, request(flow.from, kind));
  return answer;
}

Value OwnershipValueWriter::writeByRule(Value memref, OwnershipValue kind,
                                        const OwnershipRule &rule) {
  using enum OwnershipRule::Kind;
  OpBuilder builder(memref.getContext());
  builder.setInsertionPointAfterValue(memref);
  if (rule.kind == SameAsInput)
    return rule.inputs.front();
  if (rule.kind == Select)
    return arith::SelectOp::create(
        builder, memref.getLoc(),
        memref.getDefiningOp<SelectLikeOpInterface>().getCondition(),
        rule.inputs[0], rule.inputs[1]);
  if (rule.kind == Call)
    return writeForCall(builder, memref, kind);
  assert(rule.kind == Direct && "no op computes a value that is forwarded");
  if (kind == OwnershipValue::BasePointer)
    return writeAddress(builder, memref);
  return writeBool(builder, memref.getLoc(),
                   heap.intersects(pointsTo.originsOf(memref)));
}

void OwnershipValueWriter::forwardBeside(const ForwardedPosition &position,
                                         OwnershipValue kind) {
  for (const ForwardedPosition::Sender &sender : position.senders)
    sender.append(request(sender.value, kind));
  for (Value receiver : position.receivers) {
    // A receiver may have a direct value already, or need none.
    Value placeholder = placeholders.lookup({receiver, kind});
    if (replacements.contains(placeholder))
      placeholder = nullptr;
    Type type = typeOf(kind, receiver.getContext());
    if (Operation *op = receiver.getDefiningOp()) {
      newResults[op].emplace_back(type, placeholder);
      continue;
    }
    Value argument =
        receiver.getParentBlock()->addArgument(type, receiver.getLoc());
    if (placeholder)
      replacements[placeholder] = argument;
  }
}

void OwnershipValueWriter::connect() {
  using enum OwnershipRule::Kind;
  // All positions are read before any is added, which moves the ends of lists.
  SmallVector<std::pair<ForwardedPosition, OwnershipValue>> positions;
  DenseSet<RequestKey> forwarded;
  // Each value goes right after its op, and may need that of an earlier result
  // of the op. So those of later results are written first.
  std::multimap<unsigned, std::pair<RequestKey, OwnershipRule>, std::greater<>>
      computed;
  for (size_t i = 0; i < placeholders.size(); ++i) {
    RequestKey key = (placeholders.begin() + i)->first;
    auto [memref, kind] = key;
    OwnershipRule rule = ruleFor(memref, kind, pointsTo, heap);
    assert(rule.kind != Impossible && "`findMemRefsWithout` rules this out");
    for (Value &input : rule.inputs)
      input = request(input, kind);
    if (rule.kind != Forwarded) {
      auto result = dyn_cast<OpResult>(memref);
      computed.insert({result ? result.getResultNumber() : 0, {key, rule}});
    } else if (!forwarded.contains(key)) {
      positions.emplace_back(*forwardedPositionOf(memref), kind);
      for (Value receiver : positions.back().first.receivers)
        forwarded.insert({receiver, kind});
    }
  }

  for (auto &[key, rule] : llvm::make_second_range(computed)) {
    auto [memref, kind] = key;
    Value value = writeByRule(memref, kind, rule);
    replacements[request(memref, kind)] = value;
  }
  for (auto &[position, kind] : positions)
    forwardBeside(position, kind);
}

/// Replaces `op` by one with further results of `types`, and returns those.
static ResultRange appendResults(Operation *op, ArrayRef<Type> types) {
  SmallVector<Type> allTypes(op->getResultTypes());
  llvm::append_range(allTypes, types);
  Operation *wider = Operation::create(
      op->getLoc(), op->getName(), allTypes, op->getOperands(),
      op->getDiscardableAttrDictionary(), op->getPropertiesStorage(),
      op->getSuccessors(), op->getNumRegions());
  OpBuilder(op).insert(wider);
  for (auto [from, to] : llvm::zip(op->getRegions(), wider->getRegions()))
    to.takeBody(from);
  op->replaceAllUsesWith(wider->getResults().drop_back(types.size()));
  op->erase();
  return wider->getResults().take_back(types.size());
}

void OwnershipValueWriter::finish() {
  for (auto &[op, added] : newResults) {
    ResultRange results =
        appendResults(op, llvm::to_vector(llvm::make_first_range(added)));
    for (auto [placeholder, result] :
         llvm::zip_equal(llvm::make_second_range(added), results))
      if (placeholder)
        replacements[placeholder] = result;
  }
  for (Value placeholder : llvm::make_second_range(placeholders)) {
    Value value = replacements.at(placeholder);
    while (replacements.contains(value))
      value = replacements.at(value);
    placeholder.replaceAllUsesWith(value);
  }
  for (Value placeholder : llvm::make_second_range(placeholders))
    placeholder.getDefiningOp()->erase();
}
