// TRANSITION: old names, kept until their users have moved.

#ifndef BERTH_SCHEDULE_RAISE_OCCUPANCY_H
#define BERTH_SCHEDULE_RAISE_OCCUPANCY_H

#include "Schedule/Raise/FunctionMemory.h"

namespace berth::schedule {

using Occupancy = FunctionMemory;

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_RAISE_OCCUPANCY_H
