// TRANSITION: old names, kept until their users have moved.

#ifndef BERTH_SCHEDULE_RAISE_SECTIONS_H
#define BERTH_SCHEDULE_RAISE_SECTIONS_H

#include "Schedule/Raise/FusionRegions.h"

namespace berth::schedule {

inline bool isOneSection(const FunctionModel &model) {
  return isOneFusionRegion(model);
}

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_RAISE_SECTIONS_H
