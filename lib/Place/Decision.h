// All that is decided about one function before any of it is rewritten.

#ifndef BERTH_PLACE_DECISION_H
#define BERTH_PLACE_DECISION_H

#include "Analysis/Lifetimes.h"
#include "Analysis/Program.h"
#include "Place/Place.h"

namespace berth {

/// What becomes of the buffers of one origin.
struct Fate {
  enum class Kind {
    /// The function does not own them.
    Borrowed,
    Arena,
    /// On the heap, and freed by us.
    Heap,
    /// On the heap, with whatever frees the program has for them.
    Unmanaged,
  };

  Kind kind = Kind::Borrowed;
  std::string reason;
  /// The op that the reason speaks of, if not the allocation.
  mlir::Operation *cause = nullptr;
};

/// A place in the code at which holders die.
struct Site {
  enum class Kind { BlockStart, After, Before, Edge };

  Kind kind = Kind::After;
  mlir::Block *block = nullptr;
  mlir::Operation *op = nullptr;
  /// Which successor of `op`, for an edge.
  unsigned successor = 0;
};

/// Frees the buffer of `holder`, unless at run time it is that of a rival.
struct Release {
  mlir::Value holder;
  llvm::SmallSetVector<mlir::Value, 1> rivals;
  llvm::SmallVector<mlir::memref::GlobalOp, 0> rivalGlobals;
};

struct SiteReleases {
  Site site;
  llvm::SmallVector<Release, 1> releases;
};

struct Decision {
  /// One for each origin.
  std::vector<Fate> fates;
  /// The program's own deallocations that ours replace.
  llvm::SetVector<mlir::Operation *> replacedFrees;
  std::vector<SiteReleases> releases;
  FunctionPlan plan;
  /// The value that makes each of `plan.buffers`.
  std::vector<mlir::Value> buffers;
};

/// What is known of one function.
struct Facts {
  explicit Facts(const FunctionModel &model)
      : graph(model.graph), aliases(*model.aliases), holders(graph, aliases),
        lifetimes(graph, aliases, holders),
        layout(mlir::DataLayout::closest(graph.function())),
        recursive(model.recursive) {}

  const FlowGraph &graph;
  const Aliases &aliases;
  Holders holders;
  Lifetimes lifetimes;
  mlir::DataLayout layout;
  bool recursive;
};

/// Fills in `fates`, `replacedFrees` and `releases`.
void decideFates(const Facts &facts, const PlaceOptions &options,
                 Decision &decision);

/// Finds where the heap buffers are freed. Where one cannot be, its fate
/// becomes `Unmanaged` and the answer is none.
std::optional<std::vector<SiteReleases>> findReleases(const Facts &facts,
                                                      std::vector<Fate> &fates);

/// Fills in `plan` and `buffers`, with an offset for each buffer in an arena.
mlir::LogicalResult layOut(const Facts &facts, const PlaceOptions &options,
                           Decision &decision);

void rewrite(const Facts &facts, const Decision &decision,
             const Policy &policy);

} // namespace berth

#endif // BERTH_PLACE_DECISION_H
