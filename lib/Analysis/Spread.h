// TRANSITION
#ifndef BERTH_ANALYSIS_SPREAD_H
#define BERTH_ANALYSIS_SPREAD_H

#include "Analysis/ForwardAliases.h"

namespace berth {
using Spread = ForwardAliases;
using Spreads = ForwardAliasAnalysis;
} // namespace berth

#endif // BERTH_ANALYSIS_SPREAD_H
