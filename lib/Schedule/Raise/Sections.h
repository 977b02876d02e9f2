// Finds the sections of a function: the longest runs of ops that can be made a
// graph.
//
// Invariant: no memory that a section reads as it finds it is written by the
// section. So its ops may run in any order that their values allow.

#ifndef BERTH_SCHEDULE_RAISE_SECTIONS_H
#define BERTH_SCHEDULE_RAISE_SECTIONS_H

#include "Analysis/Program.h"
#include "Schedule/Graph/Graph.h"
#include "berth/Policy.h"

namespace berth::schedule {

struct Section {
  Graph graph;
  /// The ops that it stands for, in order.
  std::vector<mlir::Operation *> ops;
  /// The program's own frees among them.
  std::vector<mlir::Operation *> frees;
  /// The bytes of other buffers that are live throughout.
  int64_t outside = 0;
  /// As it stands in the program. The peak leaves `outside` out.
  int64_t peak = 0;
  double time = 0;
};

struct Survey {
  std::vector<Section> sections;
  /// The max load at the ops of no section.
  int64_t floor = 0;
};

Survey findSections(const FunctionModel &model, const Policy &policy);

/// Whether all that the function does to memory could be in one section.
bool isOneSection(const FunctionModel &model);

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_RAISE_SECTIONS_H
