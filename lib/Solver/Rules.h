// The switches by which tests show that each pruning rule keeps answers and
// saves work.

#ifndef BERTH_SOLVER_RULES_H
#define BERTH_SOLVER_RULES_H

namespace berth::solver {

/// Given enough work, none of them changes the height.
struct Rules {
  /// Give up when what is left of a section cannot fit above its floor.
  bool sectionLoads = true;
  /// After a failure, undo without retrying every placement that had no share
  /// in it.
  bool backjumping = true;
  /// Remember the cause of each failure, and give up when it recurs.
  bool nogoods = true;
  /// What fails for a buffer fails for all with its size, alignment and
  /// lifetime.
  bool twins = true;
  /// Also search among only the buffers that first fit cannot place.
  bool cores = true;
  /// In a core, buffers that meet in pairs count as a section, even if gaps
  /// keep them from being live all at once.
  bool cliques = true;
  /// Also pack with buffers glued together where they make a rectangle.
  bool merges = true;
};

} // namespace berth::solver

#endif // BERTH_SOLVER_RULES_H
