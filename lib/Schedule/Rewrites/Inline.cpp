#include "Schedule/Rewrites/Inline.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

std::optional<Coordinates> schedule::locateIn(GraphNode &node,
                                              const AccessMap &access,
                                              const AccessMap &key,
                                              ArrayRef<int64_t> keyExtents,
                                              bool maySplit) {
  std::optional<Coordinates> found =
      locate(access, node.extents, key, keyExtents);
  if (found || !maySplit)
    return found;
  for (int64_t boundary : key.strides) {
    for (unsigned loop = node.extents.size(); loop--;) {
      int64_t stride = access.strides[loop];
      int64_t inner = stride && boundary % stride == 0 ? boundary / stride : 0;
      if (inner > 1 && inner < node.extents[loop] &&
          node.extents[loop] % inner == 0)
        node.splitLoop(loop, inner);
    }
  }
  return locate(access, node.extents, key, keyExtents);
}

/// Puts the payloads of `producer` before those of `consumer`, which then takes
/// their result in place of its read numbered `index`.
static void prependPayloads(GraphNode &consumer, unsigned index,
                            GraphNode producer) {
  unsigned reads = consumer.reads.size(), payloads = producer.payloads.size();
  producer.forEachSource([&](ScalarSource &source) {
    if (source.kind == ScalarSource::Kind::Read)
      source.index += reads;
  });
  consumer.forEachSource([&](ScalarSource &source) {
    if (source.kind == ScalarSource::Kind::Payload)
      source.index += payloads;
    else if (source == ScalarSource{ScalarSource::Kind::Read, index})
      source = producer.results.front();
  });
  llvm::append_range(consumer.reads, producer.reads);
  consumer.payloads.insert(consumer.payloads.begin(), producer.payloads.begin(),
                           producer.payloads.end());
  consumer.arithmetic += producer.arithmetic;
}

std::optional<GraphNode> schedule::inlineProducer(GraphNode consumer,
                                                  GraphNode producer,
                                                  bool maySplit,
                                                  bool isImplicitCast) {
  assert(producer.isElementwise() && "a reduction cannot be inlined");
  joinLoops(producer.extents, producer.accesses());
  const TensorAccess &output = producer.outputs.front();
  for (unsigned index = 0, end = consumer.reads.size(); index < end; ++index) {
    TensorRead &read = consumer.reads[index];
    if (read.tensor != output.tensor)
      continue;
    if (read.kind != TensorRead::Kind::Operand &&
        !(read.kind == TensorRead::Kind::Init && producer.isCopy()))
      return std::nullopt;
    std::optional<Coordinates> coordinates =
        locateIn(consumer, read, output, producer.extents, maySplit);
    if (!coordinates)
      return std::nullopt;
    GraphNode moved = producer;
    for (AccessMap &access : moved.reads)
      access = compose(access, *coordinates, consumer.extents.size());
    if (producer.isCopy())
      static_cast<TensorAccess &>(read) = moved.reads.front();
    else
      prependPayloads(consumer, index, std::move(moved));
  }
  consumer.isNamed &= producer.isCopy() || isImplicitCast;
  consumer.dropUnusedReads();
  return consumer;
}
