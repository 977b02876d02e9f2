// The earlier name of CopyOps.h.

#ifndef BERTH_BUILDERS_DUPLICATE_H
#define BERTH_BUILDERS_DUPLICATE_H

#include "Builders/CopyOps.h"

#endif // BERTH_BUILDERS_DUPLICATE_H
