// Prints a schedule. The names of tensors, nodes and loops are those of
// `PrintGraph.h`; docs/rewrites.md explains an example.

#include "Analysis/Labels.h"
#include "Analysis/Views.h"
#include "Schedule/ExplainStorage.h"
#include "Schedule/Graph/PrintGraph.h"
#include "Schedule/Schedule.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

static void printLoopHeader(const TileNest &body, raw_ostream &os,
                            unsigned indent) {
  const FusedLoop &loop = *body.loops().back();
  os.indent(indent) << "for " << loop.trips() << " trips: d" << loop.axis
                    << " of n" << loop.end - 1 << " in tiles of " << loop.tile;
  if (loop.hasHalo)
    os << (loop.usesLineBuffers ? ", halos in line buffers"
                                : ", halos computed again");
  os << "\n";
  for (int tensor : loop.local) {
    os.indent(indent + 2) << "window of t" << tensor << ": "
                          << shapeText(
                                 body.storedShape(tensor, body.loops().size()));
    if (loop.localWindowOf(tensor)->carried)
      os << ", line buffer " << shapeText(body.lineBufferShape(tensor));
    os << "\n";
  }
}

static void printBody(const TiledBody &body, raw_ostream &os, unsigned indent) {
  const TileNest &nest = body.nest;
  for (const BodyStep &step : body.steps()) {
    if (step.loop) {
      printLoopHeader(step.loop->nest, os, indent);
      printBody(*step.loop, os, indent + 2);
      continue;
    }
    NodeKernel kernel = nest.kernelAt(step.begin);
    os.indent(indent) << "n" << step.begin << " on "
                      << shapeText(kernel.tileShape);
    if (llvm::any_of(nest.loops(), [&](const auto &loop) {
          return loop->tilingOf(step.begin).accumulates;
        }))
      os << ", accumulating";
    kernel.choice.print(os << ": ");
    os << llvm::formatv(", {0:F0} in all\n", kernel.cycles);
  }
}

/// Prints what the rewrites and the tiles made of each tensor that the region
/// computes.
static void printTensors(const FunctionSchedule &schedule,
                         const RegionSchedule &scheduled, raw_ostream &os) {
  const TensorGraph &graph = scheduled.region.graph;
  std::vector<SmallVector<std::string, 0>> lines(graph.tensors.size());
  for (const RewriteLog::Note &note : scheduled.log.notes()) {
    std::string line =
        (note.rewrite + (note.isApplied ? ": " : " refused: ") + note.text)
            .str();
    if (!llvm::is_contained(lines[note.tensor], line))
      lines[note.tensor].push_back(std::move(line));
  }

  StorageExplainer explainer(schedule, scheduled);
  for (auto [index, tensor] : llvm::enumerate(graph.tensors)) {
    bool isStored = !scheduled.dims->users.writersOf(index).empty();
    if (isStored)
      lines[index].push_back(explainer.explain(index));
    if (lines[index].empty())
      continue;
    os << "    t" << index << " at " << labelOf(tensor.location)
       << (isStored ? "\n" : ", never stored\n");
    for (StringRef line : lines[index])
      os << "      " << line << "\n";
  }
}

static void printRegion(const FunctionSchedule &schedule,
                        const RegionSchedule &scheduled, raw_ostream &os) {
  const FusionRegion &region = scheduled.region;
  region.print(os);
  os << "  max load, without " << region.outsideBytes
     << " bytes outside: " << region.peakAsWritten << " as written";
  int64_t previous = region.peakAsWritten;
  auto printStep = [&](StringRef name, int64_t peak) {
    if (std::exchange(previous, peak) != peak)
      os << ", " << peak << " after " << name;
  };
  for (const RewriteResult &result : scheduled.rewrites)
    printStep(result.name, result.peak);
  printStep("tiles", scheduled.plan.peak);
  os << llvm::formatv("\n  cycles: {0:F0} as written, {1:F0} as scheduled\n",
                      region.cyclesAsWritten, scheduled.body->cycles());
  if (!scheduled.isGain())
    os << "  not applied: the schedule is neither smaller nor faster\n";
  os << "  loops and kernels:\n";
  printBody(*scheduled.body, os, /*indent=*/4);
  os << "  tensors:\n";
  printTensors(schedule, scheduled, os);
}

/// Prints, for each allocation that an op outside the regions uses, the first
/// such op.
static void printUnraisedBuffers(const FunctionSchedule &schedule,
                                 raw_ostream &os) {
  DenseSet<Value> seen;
  for (const RegionBarrier &barrier : schedule.unraisedOps) {
    for (Value operand : barrier.op->getOperands()) {
      Value root = stripViews(operand);
      if (!root.getDefiningOp<memref::AllocOp>() || !seen.insert(root).second)
        continue;
      os << "buffer at " << labelOf(root.getLoc())
         << "\n  not tiled: " << labelOf(barrier.op)
         << " uses it and is in no fusion region: " << barrier.reason << "\n";
    }
  }
}

void FunctionSchedule::print(raw_ostream &os) const {
  os << "schedule of @" << SymbolTable::getSymbolName(function).getValue()
     << ": max load " << maxLoad() << " bytes\n";
  for (const RegionSchedule &scheduled : regions)
    printRegion(*this, scheduled, os);
  printUnraisedBuffers(*this, os);
}
