#include "Transforms/AffineStaging/StagingDecision.h"

#include "Analysis/Labels.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace berth;
using namespace berth::staging;

static void printTransfer(raw_ostream &out, const NestModel &model,
                          TransferDirection direction,
                          const BoxTransfer &transfer, unsigned indent) {
  out.indent(indent) << (direction == TransferDirection::Fetch ? "fetch "
                                                               : "write back ")
                     << textOf(transfer.box, model);
  if (transfer.maxStarts > 1)
    out << " in up to " << transfer.maxStarts << " starts";
  out << '\n';
}

/// `depth` counts the loops and the tile loops of its decision around `buffer`.
static void printBuffer(raw_ostream &out, const NestModel &model,
                        const StagingBuffer &buffer, unsigned depth,
                        unsigned indent) {
  const Footprint &footprint = *buffer.footprint;
  Operation *firstAccess = model.accesses[buffer.accesses.front()].op;
  out.indent(indent) << "buffer " << labelOf(firstAccess->getLoc()) << " for "
                     << labelOf(model.arrays[buffer.array].memref) << ", depth "
                     << depth << ": ";
  for (int64_t size : footprint.shape)
    out << size << 'x';
  out << model.arrays[buffer.array].type.getElementType() << ", "
      << footprint.bytes << " bytes";
  if (buffer.slots > 1)
    out << " in each of " << buffer.slots << " slots";
  out << '\n';
  for (TransferDirection direction : bothDirections)
    if (const auto &transfer = footprint.transferIn(direction))
      printTransfer(out, model, direction, *transfer, indent + 2);
}

void StagingDecision::print(raw_ostream &out, const NestModel &model,
                            unsigned indent) const {
  if (!levels.empty()) {
    out.indent(indent) << "around " << labelOf(nodes.front().op->getLoc());
    if (nodes.size() > 1)
      out << " and " << nodes.size() - 1 << " more";
    out << '\n';
    indent += 2;
  }
  unsigned tileLoops = 0;
  for (const StagingLevel &level : levels) {
    for (auto [index, loop] : llvm::enumerate(level.loops)) {
      out.indent(indent) << "for "
                         << model.nameOf(model.tileVariableOf(loop.loop))
                         << " in " << model.textOf(loop.range) << " by "
                         << loop.size;
      if (index + level.numPipelinedLoops >= level.loops.size())
        out << ", pipelined";
      out << '\n';
      indent += 2;
    }
    tileLoops += level.loops.size();
    for (const StagingBuffer &buffer : level.buffers)
      printBuffer(out, model, buffer, nodes.front().depth + tileLoops, indent);
  }
  for (const auto &decision : inner)
    decision->print(out, model, indent);
}
