// Rewrites and tiles each section of a function by itself. They share only the
// function's max load: none is made slower to get below the others.

#ifndef BERTH_SCHEDULE_SECTIONS_H
#define BERTH_SCHEDULE_SECTIONS_H

#include "Analysis/Program.h"
#include "Plan/Savings.h"
#include "Schedule/Aim.h"
#include "berth/Policy.h"

namespace berth {

/// The model is then out of date.
void shrinkSections(const FunctionModel &model, const Policy &policy,
                    const Aim &aim, Savings &savings);

} // namespace berth

#endif // BERTH_SCHEDULE_SECTIONS_H
