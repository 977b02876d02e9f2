// TRANSITION: old names, kept until their users have moved.

#ifndef BERTH_SCHEDULE_SECTIONS_H
#define BERTH_SCHEDULE_SECTIONS_H

#include "Schedule/Aim.h"
#include "Schedule/Schedule.h"

namespace berth {

inline void shrinkSections(const FunctionModel &model,
                           const BufferAliasAnalysis &aliases,
                           const Policy &policy, const Aim &aim,
                           Savings &savings) {
  schedule::applySchedule(schedule::decideSchedule(model, aliases, policy, aim),
                          policy, savings);
}

} // namespace berth

#endif // BERTH_SCHEDULE_SECTIONS_H
