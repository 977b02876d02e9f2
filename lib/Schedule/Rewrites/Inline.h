// Makes a node compute for itself the elements that it read from another.

#ifndef BERTH_SCHEDULE_REWRITES_INLINE_H
#define BERTH_SCHEDULE_REWRITES_INLINE_H

#include "Schedule/Graph/Graph.h"

namespace berth::schedule {

/// As `locate`, for a walk of `node`. With `maySplit`, it first splits the
/// loops of `node` that span several of the key's, and `walk` follows.
std::optional<Coordinates> locateIn(Node &node, const Linear &walk,
                                    const Linear &key,
                                    llvm::ArrayRef<int64_t> keyExtents,
                                    bool maySplit);

/// `consumer` without its reads of the output of `producer`, an elementwise
/// node. A named op stays one only if the producer has no stage, or `isCast`.
std::optional<Node> inlineProducer(Node consumer, Node producer, bool maySplit,
                                   bool isCast = false);

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_REWRITES_INLINE_H
