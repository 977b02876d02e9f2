#include "Placement/Assign/PlacementDecision.h"

#include "Analysis/Sizes/ByteSize.h"
#include "Builders/MemRefTypes.h"
#include "Placement/Assign/Describe.h"
#include "Placement/Assign/OutputReuse.h"
#include "Placement/Assign/Pack.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace berth;

/// Returns the default memory space, and each numbered one for which the policy
/// names a kind of workspace.
static SmallVector<Attribute> spacesWithWorkspace(const Policy &policy,
                                                  MLIRContext *context) {
  SmallVector<Attribute> spaces = {nullptr};
  for (auto &[name, spacePolicy] : policy.spaces) {
    int64_t number = 0;
    if (spacePolicy.workspace && llvm::to_integer(name, number, 10) && number)
      spaces.push_back(Builder(context).getI64IntegerAttr(number));
  }
  return spaces;
}

/// Returns the key by which arenas are ordered: numbered spaces come first, by
/// their numbers.
static auto sortKeyOf(Attribute space) {
  std::string name = Policy::nameOf(space);
  return std::tuple(!llvm::isDigit(name.front()), name.size(), name,
                    space ? llvm::formatv("{0}", space).str() : "");
}

/// Returns an empty arena for each memory space that has buffers. A workspace
/// that is an argument is there even if it has none, so that the signature does
/// not depend on the plan.
static std::vector<PlannedArena> listArenas(const FunctionAnalyses &analyses,
                                            ArrayRef<StorageChoice> choices) {
  const Policy &policy = analyses.options.policy;
  SetVector<Attribute> spaces;
  if (!analyses.isInternal)
    for (Attribute space :
         spacesWithWorkspace(policy, analyses.graph.function().getContext()))
      if (analyses.providerIn(space) == ArenaProvider::Caller)
        spaces.insert(space);
  for (auto [origin, choice] :
       llvm::zip_equal(analyses.pointsTo.origins(), choices))
    if (choice.storage == StorageClass::Arena)
      spaces.insert(spaceOf(origin.value));

  SmallVector<Attribute> sorted = spaces.takeVector();
  llvm::sort(sorted, [](Attribute a, Attribute b) {
    return sortKeyOf(a) < sortKeyOf(b);
  });
  std::vector<PlannedArena> arenas;
  for (Attribute space : sorted) {
    arenas.push_back({space, analyses.providerIn(space)});
    arenas.back().alignment = policy.alignmentIn(space);
  }
  return arenas;
}

/// Returns the name that the source gives `buffer`, or else one with its
/// `number`, made distinct from those that are `taken`.
static std::string makeBufferName(const PlannedBuffer &buffer, size_t number,
                                  llvm::StringSet<> &taken) {
  std::string suffix = std::to_string(number);
  std::string name = "b" + suffix;
  if (!buffer.workspaceOf.empty())
    name = "@" + buffer.workspaceOf;
  else if (auto named = buffer.location->findInstanceOf<NameLoc>())
    name = named.getName().str();
  while (!taken.insert(name).second)
    name += "#" + suffix;
  return name;
}

/// Adds each buffer that the function owns to `decision`, with no offset yet.
static LogicalResult listBuffers(const FunctionAnalyses &analyses,
                                 PlacementDecision &decision) {
  FunctionPlan &plan = decision.plan;
  llvm::StringSet<> names;
  for (auto [origin, choice] : llvm::enumerate(decision.assignment.choices)) {
    if (choice.storage == StorageClass::Borrowed)
      continue;
    Value value = analyses.pointsTo.origins()[origin].value;
    PlannedBuffer buffer = describeBuffer(origin, choice, analyses);
    if (buffer.bytes == maxBytes)
      return emitError(buffer.location)
             << buffer.type << " passes the limit of 2^60 bytes";
    buffer.name = makeBufferName(buffer, plan.buffers.size(), names);
    if (choice.storage == StorageClass::Arena)
      buffer.arena = plan.arenaIn(spaceOf(value)) - plan.arenas.data();
    plan.buffers.push_back(std::move(buffer));
    decision.buffers.push_back(value);
  }
  decision.symbolicOffsets.resize(plan.buffers.size());
  return success();
}

/// Puts the buffers that are returned as `output` at its start, and drops their
/// frees: its memory lasts for the whole call.
static void placeReturnedBuffers(const ReusableOutput &output,
                                 const FunctionAnalyses &analyses,
                                 PlacementDecision &decision) {
  auto isOutput = [&](Value value) {
    return analyses.pointsTo.originsOf(value).intersects(output.origins);
  };
  for (auto [value, buffer] :
       llvm::zip_equal(decision.buffers, decision.plan.buffers)) {
    if (!buffer.isResult || !isOutput(value))
      continue;
    buffer.inResult = {output.result, 0};
    buffer.alignment =
        analyses.alignmentOf(value.getDefiningOp<memref::AllocOp>());
  }
  std::vector<DeallocationGroup> &groups = decision.assignment.deallocations;
  for (DeallocationGroup &group : groups)
    llvm::erase_if(group.deallocations, [&](const Deallocation &free) {
      return isOutput(free.owner);
    });
  llvm::erase_if(groups, [](const DeallocationGroup &group) {
    return group.deallocations.empty();
  });
}

FailureOr<PlacementDecision>
berth::decidePlacement(const FunctionAnalyses &analyses,
                       StorageAssignment assignment) {
  PlacementDecision decision;
  decision.plan = describeFunction(analyses);
  decision.plan.arenas = listArenas(analyses, assignment.choices);
  decision.assignment = std::move(assignment);
  if (failed(listBuffers(analyses, decision)))
    return failure();

  std::vector<ReusableOutput> outputs =
      findReusableOutputs(analyses, decision.assignment);
  for (unsigned index = 0; index < decision.plan.arenas.size(); ++index) {
    FailureOr<PackedArena> packed = packArena(index, analyses, decision);
    if (failed(packed))
      return failure();
    if (!decision.plan.arenas[index].symbolic)
      reuseOutputs(outputs, *packed, analyses, decision);
    decision.arenaLayouts.push_back(
        assignOffsets(index, *packed, analyses, decision));
  }
  for (const ReusableOutput &output : decision.reusedOutputs)
    placeReturnedBuffers(output, analyses, decision);
  return decision;
}
