#include "Schedule/Rewrites/Inline.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

std::optional<Coordinates> schedule::locateIn(Node &node, const Linear &walk,
                                              const Linear &key,
                                              ArrayRef<int64_t> keyExtents,
                                              bool maySplit) {
  std::optional<Coordinates> found =
      locate(walk, node.extents, key, keyExtents);
  if (found || !maySplit)
    return found;
  for (int64_t boundary : key.strides) {
    for (unsigned loop = node.extents.size(); loop--;) {
      int64_t stride = walk.strides[loop];
      int64_t inner = stride && boundary % stride == 0 ? boundary / stride : 0;
      if (inner > 1 && inner < node.extents[loop] &&
          node.extents[loop] % inner == 0)
        node.splitLoop(loop, inner);
    }
  }
  return locate(walk, node.extents, key, keyExtents);
}

/// Puts the stages of `producer` first, in place of the read `index`.
static void graft(Node &consumer, unsigned index, Node producer) {
  unsigned reads = consumer.reads.size(), stages = producer.stages.size();
  producer.forEachSource([&](Source &source) {
    if (source.kind == Source::Kind::Read)
      source.index += reads;
  });
  consumer.forEachSource([&](Source &source) {
    if (source.kind == Source::Kind::Stage)
      source.index += stages;
    else if (source == Source{Source::Kind::Read, index})
      source = producer.results.front();
  });
  llvm::append_range(consumer.reads, producer.reads);
  consumer.stages.insert(consumer.stages.begin(), producer.stages.begin(),
                         producer.stages.end());
  consumer.cost += producer.cost;
}

std::optional<Node> schedule::inlineProducer(Node consumer, Node producer,
                                             bool maySplit, bool isCast) {
  joinLoops(producer.extents, producer.walks());
  const Use &output = producer.outputs.front();
  for (unsigned index = 0, end = consumer.reads.size(); index < end; ++index) {
    Read &read = consumer.reads[index];
    if (read.tensor != output.tensor)
      continue;
    if (read.kind != Read::Kind::Operand &&
        !(read.kind == Read::Kind::Start && producer.isCopy()))
      return std::nullopt;
    std::optional<Coordinates> coordinates =
        locateIn(consumer, read, output, producer.extents, maySplit);
    if (!coordinates)
      return std::nullopt;
    Node moved = producer;
    for (Linear &walk : moved.reads)
      walk = compose(walk, *coordinates, consumer.extents.size());
    if (producer.isCopy())
      static_cast<Use &>(read) = moved.reads.front();
    else
      graft(consumer, index, std::move(moved));
  }
  consumer.named &= producer.isCopy() || isCast;
  consumer.dropIdleReads();
  return consumer;
}
