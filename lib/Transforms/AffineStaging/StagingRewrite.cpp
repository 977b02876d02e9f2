#include "Transforms/AffineStaging/StagingRewrite.h"

#include "Transforms/AffineStaging/StagedTile.h"

using namespace mlir;
using namespace berth;
using namespace berth::staging;

namespace {
/// A buffer with several slots, and the first of its tags for each direction.
struct PipelinedBuffer {
  const StagingBuffer *buffer;
  Value memref;
  int64_t firstFetchTag = 0, firstWriteBackTag = 0;
};

/// Tile loops that are coalesced into one, and what is transferred in that.
struct TilePipeline {
  ArrayRef<StagingTileLoop> loops;
  /// For each loop, its first value, and its number of tiles but at least 1.
  SmallVector<Value> begins, tileCounts;
  /// The number of tiles of all loops together.
  Value steps;
  SmallVector<PipelinedBuffer> buffers;
  Value tags;
};

/// Writes the levels of one decision, from the outermost. The nodes stay next
/// to each other in the innermost loop so far, so that each level can write
/// before the first and after the last of them.
class StagingLevelWriter {
public:
  StagingLevelWriter(const NestModel &model, ArrayRef<NestNode> nodes,
                     const Policy &policy)
      : model(model), policy(policy), first(nodes.front().op),
        last(nodes.back().op), out(first->getLoc(), first),
        values(2 * model.variables.size()) {
    for (auto [value, variable] : llvm::zip(values, model.variables))
      value = variable.value;
  }

  void write(const StagingLevel &level) {
    assert((level.loops.empty() || first == last) && "only a band is tiled");
    out.setInsertionPoint(first);
    ArrayRef<StagingTileLoop> loops = level.loops;
    for (const StagingTileLoop &loop :
         loops.drop_back(level.numPipelinedLoops)) {
      Value begin = writeBegin(out, loop.range, values);
      Value end = writeEnd(out, loop.range, values);
      tileStartOf(loop) =
          wrapInLoop(begin, end, out.index(loop.size)).getInductionVar();
    }
    if (level.numPipelinedLoops)
      writePipeline(level);
    for (const StagingBuffer &buffer : level.buffers)
      if (buffer.slots == 1)
        writeSingleSlotBuffer(buffer);
    for (const StagingTileLoop &loop : loops)
      restrictToTile(loop);
  }

private:
  Value &tileStartOf(const StagingTileLoop &loop) {
    return values[model.tileVariableOf(loop.loop)];
  }

  /// Puts a loop around the band. It carries the values that the band does.
  scf::ForOp wrapInLoop(Value begin, Value end, Value step) {
    auto band = cast<scf::ForOp>(first);
    auto loop = scf::ForOp::create(out, begin, end, step, band.getInitArgs());
    band->replaceAllUsesWith(loop);
    band.getInitArgsMutable().assign(loop.getRegionIterArgs());
    band->moveBefore(loop.getBody(), loop.getBody()->begin());
    if (band.getNumResults()) {
      out.setInsertionPointAfter(band);
      scf::YieldOp::create(out, band.getResults());
    }
    out.setInsertionPoint(band);
    return loop;
  }

  /// Makes the original loop run over the current tile alone.
  void restrictToTile(const StagingTileLoop &tile) {
    scf::ForOp loop = model.variables[tile.loop].loop;
    out.setInsertionPoint(loop);
    Value begin = tileStartOf(tile);
    Value end = out.add(begin, out.index(tile.size));
    bool isRectangular = tile.range == model.variables[tile.loop].range;
    std::optional<int64_t> trips = tile.range.exactCount();
    bool areTilesFull = tile.size == 1 || (trips && *trips % tile.size == 0);
    if (!isRectangular)
      begin = out.max(begin, loop.getLowerBound());
    if (!isRectangular || !areTilesFull)
      end = out.min(end, loop.getUpperBound());
    loop.setLowerBound(begin);
    loop.setUpperBound(end);
  }

  /// The allocation has the location of the first access, which names it.
  Value allocate(const StagingBuffer &buffer) {
    Location location = out.getLoc();
    out.setLoc(model.accesses[buffer.accesses.front()].op->getLoc());
    Value memref = allocateInScratchpad(
        out, policy, buffer.slots * buffer.footprint->elements,
        model.arrays[buffer.array].type.getElementType());
    out.setLoc(location);
    return memref;
  }

  /// The current tile of `buffer`, in the slot that it has at `step`.
  StagedTile locateTile(const StagingBuffer &buffer, Value memref, Value step) {
    Value slot = out.remainder(step, out.index(buffer.slots));
    return {out, model.arrays[buffer.array], *buffer.footprint, values, memref,
            slot};
  }

  void redirectAccesses(const StagingBuffer &buffer, const StagedTile &tile) {
    for (unsigned access : buffer.accesses)
      tile.redirect(model.accesses[access].op);
  }

  /// Fetches the buffer before the nodes, and writes it back after them.
  void writeSingleSlotBuffer(const StagingBuffer &buffer) {
    out.setInsertionPoint(first);
    Value memref = allocate(buffer);
    StagedTile tile = locateTile(buffer, memref, out.index(0));
    tile.writeBlockingTransfer(TransferDirection::Fetch, policy);
    redirectAccesses(buffer, tile);
    out.setInsertionPointAfter(last);
    tile.writeBlockingTransfer(TransferDirection::WriteBack, policy);
  }

  /// Writes the number of steps, and allocates the buffers and tags.
  TilePipeline preparePipeline(const StagingLevel &level, Value zero,
                               Value one) {
    TilePipeline pipeline;
    pipeline.loops = ArrayRef(level.loops).take_back(level.numPipelinedLoops);
    pipeline.steps = one;
    for (const StagingTileLoop &loop : pipeline.loops) {
      Value begin = writeBegin(out, loop.range, values);
      Value end = writeEnd(out, loop.range, values);
      Value count = out.max(out.tripCount(begin, end, loop.size), zero);
      pipeline.steps = out.multiply(pipeline.steps, count);
      pipeline.begins.push_back(begin);
      // Steps are divided by this count even where there are none.
      pipeline.tileCounts.push_back(out.max(count, one));
    }
    int64_t numTags = 0;
    auto takeTags = [&](const std::optional<BoxTransfer> &transfer) {
      return std::exchange(numTags,
                           numTags + (transfer ? transfer->maxStarts : 0));
    };
    for (const StagingBuffer &buffer : level.buffers)
      if (buffer.slots > 1)
        pipeline.buffers.push_back({&buffer, allocate(buffer),
                                    takeTags(buffer.footprint->fetch),
                                    takeTags(buffer.footprint->writeBack)});
    pipeline.tags =
        allocateInScratchpad(out, policy, numTags, out.getI32Type());
    return pipeline;
  }

  /// Sets the tile variables of the pipeline's loops to their values at `step`.
  void moveToStep(const TilePipeline &pipeline, Value step) {
    for (size_t i = pipeline.loops.size(); i--;) {
      const StagingTileLoop &loop = pipeline.loops[i];
      Value tile = i ? out.remainder(step, pipeline.tileCounts[i]) : step;
      step = out.divide(step, pipeline.tileCounts[i]);
      tileStartOf(loop) =
          out.add(pipeline.begins[i], out.multiply(tile, out.index(loop.size)));
    }
  }

  /// Starts or waits for the transfers of the tile of `step`, if `condition`.
  void writeTransfers(const TilePipeline &pipeline, TransferStep half,
                      TransferDirection direction, Value step,
                      Value condition) {
    moveToStep(pipeline, step);
    for (const PipelinedBuffer &own : pipeline.buffers)
      if (own.buffer->footprint->transferIn(direction))
        locateTile(*own.buffer, own.memref, step)
            .writeTransferStep(half, direction, condition, pipeline.tags,
                               direction == TransferDirection::Fetch
                                   ? own.firstFetchTag
                                   : own.firstWriteBackTag);
  }

  void writePipeline(const StagingLevel &level) {
    Value zero = out.index(0), one = out.index(1);
    TilePipeline pipeline = preparePipeline(level, zero, one);

    // The prologue and the epilogue.
    Value hasSteps = out.isLess(zero, pipeline.steps);
    for (TransferStep half : {TransferStep::Start, TransferStep::Wait})
      writeTransfers(pipeline, half, TransferDirection::Fetch, zero, hasSteps);
    scf::ForOp loop = wrapInLoop(zero, pipeline.steps, one);
    out.setInsertionPointAfter(loop);
    for (TransferStep half : {TransferStep::Start, TransferStep::Wait})
      writeTransfers(pipeline, half, TransferDirection::WriteBack,
                     out.subtract(pipeline.steps, one), hasSteps);

    // The steady state.
    Value step = loop.getInductionVar();
    auto writeNeighbours = [&](TransferStep half) {
      Value next = out.add(step, one);
      writeTransfers(pipeline, half, TransferDirection::Fetch, next,
                     out.isLess(next, pipeline.steps));
      Value previous = out.subtract(step, one);
      writeTransfers(pipeline, half, TransferDirection::WriteBack, previous,
                     out.isLess(zero, step));
    };
    out.setInsertionPointAfter(last);
    writeNeighbours(TransferStep::Wait);
    out.setInsertionPoint(first);
    writeNeighbours(TransferStep::Start);
    moveToStep(pipeline, step);
    for (const PipelinedBuffer &own : pipeline.buffers)
      redirectAccesses(*own.buffer, locateTile(*own.buffer, own.memref, step));
  }

  const NestModel &model;
  const Policy &policy;
  Operation *first, *last;
  ArithWriter out;
  /// The value of each variable of the model, then of each tile variable.
  SmallVector<Value> values;
};
} // namespace

void staging::applyStaging(const NestModel &model,
                           const StagingDecision &decision,
                           const Policy &policy) {
  if (!decision.levels.empty()) {
    StagingLevelWriter writer(model, decision.nodes, policy);
    for (const StagingLevel &level : decision.levels)
      writer.write(level);
  }
  // Tiling replaces the results of a loop, so their users are written first.
  for (const auto &inner : llvm::reverse(decision.inner))
    applyStaging(model, *inner, policy);
}
