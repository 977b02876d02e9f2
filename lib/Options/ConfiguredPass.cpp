#include "Options/ConfiguredPass.h"

using namespace berth;

static SpacePolicy callbacksIn(const SpacePolicy &policy) {
  SpacePolicy callbacks;
  if (policy.allocate.cFunction.empty())
    callbacks.allocate = policy.allocate;
  if (policy.free.cFunction.empty())
    callbacks.free = policy.free;
  if (policy.copy.cFunction.empty())
    callbacks.copy = policy.copy;
  return callbacks;
}

Policy berth::callbacksOf(const Policy &policy) {
  Policy callbacks;
  callbacks.everywhere = callbacksIn(policy.everywhere);
  for (const auto &[name, space] : policy.spaces)
    callbacks.spaces[name] = callbacksIn(space);
  return callbacks;
}

mlir::LogicalResult berth::checkAlignments(const Policy &policy,
                                           mlir::Location location) {
  auto isValid = [](const SpacePolicy &space) {
    return Policy::isValidAlignment(space.alignment.value_or(1));
  };
  if (isValid(policy.everywhere) &&
      llvm::all_of(llvm::make_second_range(policy.spaces), isValid))
    return mlir::success();
  return mlir::emitError(location)
         << "an alignment must be a power of two up to "
         << Policy::maxAlignment;
}
