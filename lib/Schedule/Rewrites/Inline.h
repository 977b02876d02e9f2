// Makes a node compute for itself the elements that it read from another.

#ifndef BERTH_SCHEDULE_REWRITES_INLINE_H
#define BERTH_SCHEDULE_REWRITES_INLINE_H

#include "Schedule/Graph/TensorGraph.h"

namespace berth::schedule {

/// As `locate`, for an access of `node`. With `maySplit`, it may first split
/// the loops of `node` that span several of the key's, which updates `access`.
std::optional<Coordinates> locateIn(GraphNode &node, const AccessMap &access,
                                    const AccessMap &key,
                                    llvm::ArrayRef<int64_t> keyExtents,
                                    bool maySplit);

/// Returns `consumer` without its reads of the output of `producer`, which must
/// be elementwise. Fails if a read is not linear in the producer's loops, or is
/// the initial value of a sum and the producer is no copy.
///
/// A named op stays one only if the producer is a copy, or `isImplicitCast`: a
/// conversion that the named op applies to its operands anyway.
std::optional<GraphNode> inlineProducer(GraphNode consumer, GraphNode producer,
                                        bool maySplit,
                                        bool isImplicitCast = false);

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_REWRITES_INLINE_H
