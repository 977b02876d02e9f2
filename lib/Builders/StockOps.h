// The headers that this one was split into.

#ifndef BERTH_BUILDERS_STOCKOPS_H
#define BERTH_BUILDERS_STOCKOPS_H

#include "Builders/AllocOps.h"
#include "Builders/CopyOps.h"
#include "Builders/MemRefTypes.h"
#include "Builders/RegionOps.h"
#include "Builders/ViewOps.h"

#endif // BERTH_BUILDERS_STOCKOPS_H
