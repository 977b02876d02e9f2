#include "Schedule/Sections.h"

#include "Schedule/Lower/Erase.h"
#include "Schedule/Lower/Lower.h"
#include "Schedule/Rewrites/Rewrites.h"
#include "Schedule/Tile/Search.h"

#include <deque>

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

namespace {
/// What is decided for one section.
struct Draft {
  explicit Draft(Section &section)
      : section(section), work(workOf(section.graph)) {}

  int64_t load() const { return section.outside + tiling.peak; }
  double time() const { return search->flatTime() + tiling.added; }
  bool isGain() const {
    constexpr double clearlyFaster = 0.999;
    return tiling.peak < section.peak ||
           (tiling.peak == section.peak &&
            time() < clearlyFaster * section.time);
  }

  Section &section;
  double work;
  std::optional<Axes> axes;
  std::optional<Search> search;
  Tiling tiling;
};

class Shrinker {
public:
  Shrinker(const FunctionModel &model, const Policy &policy, const Aim &aim)
      : policy(policy), aim(aim), allowance(allowanceFor(aim.spending)),
        survey(findSections(model, policy)) {
    for (Section &section : survey.sections)
      drafts.emplace_back(section);
  }

  void run(Savings &savings) {
    auto note = [&](StringRef name, function_ref<int64_t(Draft &)> peakOf) {
      int64_t load = survey.floor;
      for (Draft &draft : drafts)
        load = std::max(load, draft.section.outside + peakOf(draft));
      savings.note(name, load);
    };
    auto apply = [&](StringRef name, bool inPlace,
                     function_ref<void(Graph &)> rewrite) {
      note(name, [&](Draft &draft) {
        rewrite(draft.section.graph);
        return peakOf(draft.section.graph, inPlace);
      });
    };
    note("", [](Draft &draft) { return draft.section.peak; });
    apply("copies", false, absorbCopies);
    apply("order", false, reorder);
    apply("fusion", false, fuseElementwise);
    apply("in place", true, [](Graph &) {});
    apply("order", true, reorder);
    apply("remaking", true,
          [&](Graph &graph) { remakeValues(graph, allowance.toRemake); });
    apply("joins", true, writeInPlaceOfCopies);
    apply("order", true, reorder);
    tile();
    note("tiles", [](Draft &draft) {
      return std::min(draft.tiling.peak, draft.section.peak);
    });
    write(savings);
  }

private:
  void tile() {
    size_t nodes = 0;
    for (Draft &draft : drafts)
      nodes += draft.section.graph.nodes.size();
    for (Draft &draft : drafts) {
      const Graph &graph = draft.section.graph;
      draft.search.emplace(draft.axes.emplace(graph),
                           allowance.effort * graph.nodes.size() / (nodes + 1));
      draft.tiling = draft.search->flat();
    }
    auto highestFirst = llvm::to_vector(llvm::make_pointer_range(drafts));
    llvm::sort(highestFirst, [](const Draft *a, const Draft *b) {
      return std::pair(b->load(), &a->section) <
             std::pair(a->load(), &b->section);
    });

    int64_t target = std::max(survey.floor, aim.load.value_or(0));
    SmallVector<std::pair<Draft *, int64_t>> settled;
    for (Draft *draft : highestFirst) {
      Search &search = *draft->search;
      int64_t outside = draft->section.outside;
      double limit = allowance.toTile * search.flatTime();
      if (!aim.load)
        draft->tiling =
            search.smallest(limit, target - outside, [&](int64_t peak) {
              if (aim.onProgress)
                aim.onProgress(std::max(target, outside + peak));
            });
      else if (std::optional<Tiling> found =
                   search.fastest(target - outside, limit))
        draft->tiling = std::move(*found);
      target = std::max(target, draft->load());
      settled.emplace_back(draft, target);
    }
    for (auto [draft, then] : settled)
      if (then < target)
        if (std::optional<Tiling> faster = draft->search->fastest(
                target - draft->section.outside, draft->tiling.added))
          draft->tiling = std::move(*faster);
  }

  void write(Savings &savings) {
    std::vector<Operation *> lowered;
    for (Draft &draft : drafts) {
      Cost work{draft.work, draft.work};
      Cost time{draft.section.time, draft.section.time};
      if (draft.isGain()) {
        work.after =
            lower(draft.section, *draft.axes, draft.tiling.loops, policy);
        time.after = draft.time();
        llvm::append_range(lowered, draft.section.ops);
      }
      savings.work.add(work);
      savings.time.add(time);
    }
    eraseWithOperands(lowered);
    savings.isRewritten |= !lowered.empty();
  }

  const Policy &policy;
  const Aim &aim;

  Allowance allowance;
  Survey survey;
  std::deque<Draft> drafts;
};
} // namespace

void berth::shrinkSections(const FunctionModel &model, const Policy &policy,
                           const Aim &aim, Savings &savings) {
  Shrinker(model, policy, aim).run(savings);
}
