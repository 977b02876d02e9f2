// The earlier name of FlattenLayouts.h.

#ifndef BERTH_BUILDERS_LAYOUTS_H
#define BERTH_BUILDERS_LAYOUTS_H

#include "Builders/FlattenLayouts.h"

#endif // BERTH_BUILDERS_LAYOUTS_H
