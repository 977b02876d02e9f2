// Describes each buffer for the plan, and has the solver pack each arena.

#include "Analysis/Access.h"
#include "Analysis/Sizes/ByteSize.h"
#include "Builders/StockOps.h"
#include "Dialect/Marks.h"
#include "Placement/Guests.h"
#include "Solver/Solve.h"
#include "Support/LiveBytes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

using namespace mlir;
using namespace berth;

/// The name that the source gives it, if any, and otherwise its number.
static std::string nameFor(const PlannedBuffer &buffer, size_t number,
                           llvm::StringSet<> &taken) {
  std::string suffix = std::to_string(number);
  auto named = buffer.location->findInstanceOf<NameLoc>();
  std::string name = named ? named.getName().str() : "b" + suffix;
  if (!buffer.frameOf.empty())
    name = "@" + buffer.frameOf;
  while (!taken.insert(name).second)
    name += "#" + suffix;
  return name;
}

static std::optional<int64_t> bytesOf(Value buffer, const Facts &facts) {
  const Extent *extent = facts.extents.of(buffer);
  return extent ? extent->bytes() : staticBytes(buffer.getType(), facts.layout);
}

static PlannedBuffer describe(const Facts &facts, unsigned index,
                              const Fate &fate) {
  Value value = facts.pointsTo.origins()[index].value;
  Operation *op = value.getDefiningOp();
  PlannedBuffer buffer(value.getLoc(), value.getType());
  buffer.bytes = bytesOf(value, facts);
  buffer.reason = fate.reason;
  buffer.isResult = facts.lifetimes.isReturned(index);
  if (auto callee = op->getAttrOfType<StringAttr>(marks::frame))
    buffer.frameOf = callee.str();
  PointSet lifetime = facts.lifetimes.of(index);
  for (PointRange range : lifetime.ranges())
    buffer.lifetime.push_back({range.first, int64_t(range.last) + 1});
  auto alloc = dyn_cast<memref::AllocOp>(op);
  if (alloc)
    buffer.alignment = llvm::PowerOf2Ceil(
        std::max<uint64_t>(1, alloc.getAlignment().value_or(1)));
  if (fate.kind == Fate::Kind::Arena) {
    auto slots = op->getAttrOfType<IntegerAttr>(marks::slot);
    buffer.placement = slots && slots.getInt() > 1 ? Placement::Rotating
                       : buffer.bytes              ? Placement::Fixed
                                                   : Placement::Symbolic;
    buffer.alignment = facts.alignmentOf(alloc);
  }
  return buffer;
}

static SmallVector<BlockArgument> resultArguments(const Facts &facts) {
  FunctionOpInterface function = facts.graph.function();
  return llvm::filter_to_vector(
      function.getArguments(), [&](BlockArgument argument) {
        return function.isPublic() &&
               function.getArgAttr(argument.getArgNumber(), marks::result);
      });
}

/// A dynamic one is as large as the result that is made in it, or copied to it.
static std::optional<int64_t> resultArgumentBytes(Value argument,
                                                  Facts &facts) {
  auto type = cast<MemRefType>(argument.getType());
  for (Operation *user : argument.getUsers()) {
    Value result;
    if (auto view = dyn_cast<memref::ReinterpretCastOp>(user))
      result = view;
    else if (auto copy = dyn_cast<memref::CopyOp>(user);
             copy && copy.getTarget() == argument)
      result = copy.getSource();
    auto shaped = result ? dyn_cast<MemRefType>(result.getType()) : nullptr;
    if (!shaped || type.hasStaticShape())
      continue;
    SmallVector<int64_t> shape;
    for (int64_t i = 0; i < shaped.getRank(); ++i)
      shape.push_back(facts.extents.limits.maximumOf({result, i})
                          .value_or(ShapedType::kDynamic));
    type = MemRefType::get(shape, type.getElementType());
  }
  return staticBytes(type, facts.layout);
}

/// A result takes all of the buffer that it is a view of.
static std::optional<int64_t> resultBytes(Facts &facts) {
  std::map<unsigned, int64_t> largest;
  for (Operation *op : facts.graph.ops()) {
    if (!facts.graph.isReturn(op))
      continue;
    for (OpOperand &use : op->getOpOperands()) {
      if (!isMemRef(use.get()))
        continue;
      for (unsigned index : facts.pointsTo.originsOf(use.get())) {
        const Origin &origin = facts.pointsTo.origins()[index];
        if (!origin.isOwned() && origin.kind != Origin::Kind::Unknown)
          continue;
        std::optional<int64_t> bytes = bytesOf(origin.value, facts);
        if (!bytes)
          return std::nullopt;
        int64_t &slot = largest[use.getOperandNumber()];
        slot = std::max(slot, *bytes);
      }
    }
  }
  int64_t total = 0;
  for (Value argument : resultArguments(facts)) {
    std::optional<int64_t> bytes = resultArgumentBytes(argument, facts);
    if (!bytes)
      return std::nullopt;
    total = std::min(total + *bytes, maxBytes);
  }
  for (int64_t bytes : llvm::make_second_range(largest))
    total = std::min(total + bytes, maxBytes);
  return total;
}

static int64_t firstPeak(const solver::Problem &problem) {
  LiveBytes loads;
  for (const solver::Buffer &buffer : problem.buffers)
    for (solver::Span span : buffer.lifetime)
      loads.add(span.begin, span.end, buffer.size);
  return loads.peak().point;
}

/// Keeps the order in which buffers lie at their typical sizes, and lets each
/// rest on those below it, whatever their sizes are. Gives the height.
static Value stack(ArrayRef<size_t> members, Facts &facts, Decision &decision) {
  Formulas &formulas = facts.extents.formulas;
  std::vector<PlannedBuffer> &buffers = decision.plan.buffers;
  // At the bottom, inputs and results have offsets that the caller can know.
  auto rank = [&](size_t member) {
    bool isIo = buffers[member].bytes &&
                facts.pointsTo.ioOrigins().intersects(
                    facts.pointsTo.originsOf(decision.buffers[member]));
    return std::tuple(!isIo, buffers[member].offset, member);
  };
  SmallVector<size_t> order(members);
  llvm::sort(order, [&](size_t a, size_t b) { return rank(a) < rank(b); });
  int64_t leastAlignment = Policy::maxAlignment;
  for (size_t member : members)
    leastAlignment = std::min(leastAlignment, buffers[member].alignment);

  Value zero = formulas.constant(0);
  auto highest = [&](const SetVector<Value> &ends) {
    Value top = zero;
    for (Value end : ends)
      top = formulas.make<arith::MaxUIOp>(top, end);
    return top;
  };
  // From each point on, the end of the buffer on top.
  std::map<int64_t, Value> skyline = {{0, zero}};
  auto splitAt = [&](int64_t point) {
    return skyline
        .try_emplace(point, std::prev(skyline.upper_bound(point))->second)
        .first;
  };
  SetVector<Value> tops;
  for (size_t member : order) {
    PlannedBuffer &buffer = buffers[member];
    ArrayRef<Interval> lifetime =
        buffer.bytes == 0 ? ArrayRef<Interval>() : ArrayRef(buffer.lifetime);
    SetVector<Value> below;
    for (Interval interval : lifetime) {
      auto first = splitAt(interval.begin), last = splitAt(interval.end);
      below.insert_range(
          llvm::make_second_range(llvm::make_range(first, last)));
      skyline.erase(std::next(first), last);
    }
    Value offset = highest(below);
    if (buffer.alignment > leastAlignment)
      offset = formulas.roundUp(offset, buffer.alignment);
    Value end = formulas.make<arith::AddIOp>(
        offset,
        facts.extents.roomOf(*facts.extents.of(decision.buffers[member]),
                             buffer.alignment));
    for (Interval interval : lifetime)
      skyline[interval.begin] = end;
    if (lifetime.empty())
      tops.insert(end);

    decision.offsets[member] = offset;
    buffer.offset = getConstantIntValue(offset);
    if (!buffer.offset && buffer.placement == Placement::Fixed) {
      buffer.placement = Placement::Symbolic;
      buffer.reason +=
          "; it lies above a buffer whose size follows from the arguments";
    }
  }
  tops.insert_range(llvm::make_second_range(skyline));
  return highest(tops);
}

static LogicalResult pack(Facts &facts, Decision &decision, unsigned index,
                          ArrayRef<Host> hosts) {
  FunctionPlan &plan = decision.plan;
  PlannedArena &arena = plan.arenas[index];
  Packed packed;
  auto &[members, problem, solution] = packed;
  int64_t total = 0;
  for (auto [number, buffer] : llvm::enumerate(plan.buffers)) {
    if (buffer.arena != index)
      continue;
    members.push_back(number);
    arena.alignment = std::max(arena.alignment, buffer.alignment);
    arena.symbolic |= !buffer.bytes;
    if (buffer.alignment > Policy::maxAlignment)
      return emitError(buffer.location)
             << "an alignment of " << buffer.alignment
             << " is above the limit of " << Policy::maxAlignment;
    solver::Buffer &item = problem.buffers.emplace_back();
    item.size = llvm::alignTo(facts.extents.typicalBytesOf(
                                  *facts.extents.of(decision.buffers[number])),
                              buffer.alignment);
    item.alignment = buffer.alignment;
    for (Interval interval : buffer.lifetime)
      item.lifetime.push_back({interval.begin, interval.end});
    total += item.size + item.alignment;
    if (total >= maxBytes)
      return emitError(buffer.location)
             << "with this " << buffer.type << ", the buffers of '" << plan.name
             << "' pass the limit of 2^60 bytes";
  }

  solver::Options options;
  options.threads = facts.graph.function().getContext()->getNumThreads();
  solution = solver::solve(problem, options);
  if (!arena.symbolic)
    lodgeGuests(facts, hosts, packed, decision);
  for (auto [member, offset] : llvm::zip(members, solution.offsets))
    plan.buffers[member].offset = offset;
  arena.bytes = solution.height;
  arena.maxLoad = solution.maxLoad;
  arena.proven = solution.proven && !arena.symbolic;
  arena.peak = firstPeak(problem);
  if (arena.symbolic)
    decision.arenaSizes[index] = stack(members, facts, decision);
  return success();
}

/// One for each space that has buffers. A workspace that is an argument is
/// there even if it has none, so that the signature does not depend on the
/// plan.
static void listArenas(const Facts &facts, Decision &decision) {
  SetVector<Attribute> spaces;
  if (!facts.isInner) {
    Builder builder(facts.graph.function().getContext());
    SmallVector<Attribute> named = {nullptr};
    for (auto &[name, policy] : facts.options.policy.spaces)
      if (int64_t number = 0; policy.workspace &&
                              !StringRef(name).getAsInteger(10, number) &&
                              number)
        named.push_back(builder.getI64IntegerAttr(number));
    for (Attribute space : named)
      if (facts.providerIn(space) == Provider::Caller)
        spaces.insert(space);
  }
  for (auto [origin, fate] :
       llvm::zip(facts.pointsTo.origins(), decision.fates))
    if (fate.kind == Fate::Kind::Arena)
      spaces.insert(spaceOf(origin.value));

  SmallVector<Attribute> sorted = spaces.takeVector();
  llvm::sort(sorted, [](Attribute a, Attribute b) {
    auto key = [](Attribute space) {
      std::string name = Policy::nameOf(space);
      return std::tuple(!llvm::isDigit(name.front()), name.size(), name,
                        space ? llvm::formatv("{0}", space).str() : "");
    };
    return key(a) < key(b);
  });
  for (Attribute space : sorted) {
    decision.plan.arenas.push_back({space, facts.providerIn(space)});
    decision.plan.arenas.back().alignment =
        facts.options.policy.alignmentIn(space);
  }
}

/// What a host returns lies at its start, and is never freed.
static void placeResults(const Host &host, const Facts &facts,
                         Decision &decision) {
  auto isInHost = [&](Value value) {
    return facts.pointsTo.originsOf(value).intersects(host.origins);
  };
  for (auto [value, buffer] :
       llvm::zip(decision.buffers, decision.plan.buffers)) {
    if (!buffer.isResult || !isInHost(value))
      continue;
    buffer.inResult = {host.result, 0};
    buffer.alignment =
        facts.alignmentOf(value.getDefiningOp<memref::AllocOp>());
  }
  llvm::erase_if(decision.releases, [&](SiteReleases &here) {
    llvm::erase_if(here.releases, [&](const Release &release) {
      return isInHost(release.holder);
    });
    return here.releases.empty();
  });
}

LogicalResult berth::layOut(Facts &facts, Decision &decision) {
  FunctionOpInterface function = facts.graph.function();
  FunctionPlan &plan = decision.plan;
  plan.name = function.getName();
  plan.isPublic = function.isPublic();
  plan.resultBytes = resultBytes(facts);
  plan.resultsAreArguments = !resultArguments(facts).empty();
  listArenas(facts, decision);

  llvm::StringSet<> names;
  for (auto [index, fate] : llvm::enumerate(decision.fates)) {
    if (fate.kind == Fate::Kind::Borrowed)
      continue;
    Value value = facts.pointsTo.origins()[index].value;
    PlannedBuffer buffer = describe(facts, index, fate);
    if (buffer.bytes == maxBytes)
      return emitError(buffer.location)
             << buffer.type << " passes the limit of 2^60 bytes";
    buffer.name = nameFor(buffer, plan.buffers.size(), names);
    if (fate.kind == Fate::Kind::Arena)
      buffer.arena = plan.arenaIn(spaceOf(value)) - plan.arenas.data();
    plan.buffers.push_back(std::move(buffer));
    decision.buffers.push_back(value);
  }

  decision.offsets.resize(plan.buffers.size());
  decision.arenaSizes.resize(plan.arenas.size());
  std::vector<Host> hosts = findHosts(facts, decision);
  for (unsigned index = 0; index < plan.arenas.size(); ++index)
    if (failed(pack(facts, decision, index, hosts)))
      return failure();
  for (const Host &host : decision.hosts)
    placeResults(host, facts, decision);
  return success();
}
