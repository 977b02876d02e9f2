// Orders nodes by dynamic programming over the sets of those that have run: the
// live bytes between two nodes depend on that set alone.
//
// A set is a prefix of a first order and some of the next 64 nodes, and only
// the best sets of each size are kept. The peak is the least possible where
// neither limit is reached: in a small graph, and in a chain of small ones.
// Among equal peaks, fewer live bytes elsewhere win, since tiles may remove the
// peak.

#include "Schedule/Graph/Memory.h"
#include "Schedule/Rewrites/Rewrites.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SetVector.h"

#include <bit>

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

constexpr int lookahead = 64;
/// How many sets are kept in all, and the least of each size.
constexpr size_t maxSets = 100'000, minBeamWidth = 16;

namespace {
/// A set of positions: all below `prefix`, and those of the next 64 whose bits
/// are set in `ahead`.
struct NodeSet {
  bool contains(int position) const {
    return position < prefix || (position < prefix + lookahead &&
                                 (ahead >> (position - prefix) & 1));
  }
  NodeSet with(int position) const {
    uint64_t bits = ahead | uint64_t(1) << (position - prefix);
    int ones = std::countr_one(bits);
    return {prefix + ones, ones < lookahead ? bits >> ones : 0};
  }

  int prefix = 0;
  uint64_t ahead = 0;
};

/// The end of a partial order, in which the nodes of `done` have run.
struct OrderState {
  auto score() const { return std::pair(peak, pressure); }

  NodeSet done;
  /// The live bytes now, and the most so far.
  int64_t liveBytes = 0, peak = 0;
  /// The sum of the squares of the live bytes at each node so far.
  double pressure = 0;
  /// The state before this one, and the node that led here.
  int previous = none, position = none;
};

/// Keeps `width` of `states`. Half are those that have put off the fewest
/// nodes, and half those with the lowest peak.
void narrowBeam(std::vector<OrderState> &states, size_t width) {
  if (states.size() <= width)
    return;
  auto isLower = [](const OrderState &a, const OrderState &b) {
    return std::tuple(a.peak, a.liveBytes, b.done.prefix, a.done.ahead) <
           std::tuple(b.peak, b.liveBytes, a.done.prefix, b.done.ahead);
  };
  llvm::sort(states, [&](const OrderState &a, const OrderState &b) {
    return a.done.prefix == b.done.prefix ? isLower(a, b)
                                          : a.done.prefix > b.done.prefix;
  });
  llvm::sort(llvm::drop_begin(states, width / 2), isLower);
  states.resize(width);
}

class OrderSearch {
public:
  explicit OrderSearch(const TensorGraph &graph)
      : graph(graph), users(graph), count(graph.nodes.size()),
        predecessors(count), touched(count), reusable(count) {
    for (auto [position, node] : llvm::enumerate(graph.nodes)) {
      for (const TensorRead &read : node.reads) {
        if (read.tensor == none)
          continue;
        for (int writer : users.writersOf(read.tensor))
          if (writer < int(position))
            predecessors[position].push_back(writer);
        if (graph.bytesOf(read.tensor))
          touched[position].insert(read.tensor);
      }
      for (const TensorAccess &output : node.outputs)
        touched[position].insert(output.tensor);
      if (users.writersOf(node.outputs.front().tensor).size() == 1)
        reusable[position] = inPlaceCandidates(graph, node);
      llvm::sort(predecessors[position]);
    }
    for (int tensor : llvm::seq<int>(graph.tensors.size()))
      if (Interval life = users.lifetimeOf(tensor);
          life.begin < 0 && life.end > 0)
        start.liveBytes += graph.bytesOf(tensor);
  }

  /// Returns the order that has each node as late as its readers allow, which
  /// keeps chains together.
  SmallVector<int> depthFirstOrder() const {
    BitVector seen(count), needed(count);
    for (ArrayRef<int> writers : predecessors)
      for (int writer : writers)
        needed.set(writer);
    // A long branch goes first: the short one then waits least.
    std::vector<int> depth(count);
    std::vector<SmallVector<int, 2>> sorted = predecessors;
    for (int position = 0; position < count; ++position) {
      llvm::sort(sorted[position], [&](int a, int b) {
        return std::pair(depth[b], a) < std::pair(depth[a], b);
      });
      if (!sorted[position].empty())
        depth[position] = depth[sorted[position].front()] + 1;
    }
    SmallVector<int> order;
    SmallVector<std::pair<int, size_t>> stack;
    for (int root = 0; root < count; ++root) {
      if (!needed.test(root))
        stack.emplace_back(root, 0);
      while (!stack.empty()) {
        auto &[position, next] = stack.back();
        if (next == sorted[position].size()) {
          order.push_back(stack.pop_back_val().first);
        } else if (int need = sorted[position][next++]; !seen.test(need)) {
          seen.set(need);
          stack.emplace_back(need, 0);
        }
      }
    }
    return order;
  }

  /// Returns the order in which each node that reads nothing in memory has
  /// moved to just before its first reader, which raises no live bytes.
  SmallVector<int> sourcesLastOrder() const {
    SmallVector<std::tuple<int, bool, int>> places;
    for (auto [position, node] : llvm::enumerate(graph.nodes)) {
      int output = node.outputs.front().tensor;
      ArrayRef<int> readers = users.readersOf(output);
      bool moves = touched[position].size() == 1 &&
                   predecessors[position].empty() &&
                   users.writersOf(output).size() == 1 && !readers.empty();
      places.emplace_back(moves ? readers.front() : position, !moves, position);
    }
    llvm::sort(places);
    return llvm::map_to_vector(places,
                               [](auto place) { return std::get<2>(place); });
  }

  /// Returns the state after all nodes, in the order that they have.
  OrderState finalState() const {
    OrderState state = start;
    for (int position = 0; position < count; ++position)
      state = stateAfter(state, position);
    return state;
  }

  /// Returns the best order that a beam search finds.
  SmallVector<int> search() const {
    size_t width = std::max(minBeamWidth, maxSets / count);
    std::vector<OrderState> states = {start}, next;
    DenseMap<std::pair<int, uint64_t>, size_t> known;
    for (size_t first = 0, size = 0; size < size_t(count); ++size) {
      for (; first < states.size(); ++first) {
        for (OrderState &state : successorsOf(states[first])) {
          state.previous = int(first);
          auto [found, isNew] = known.try_emplace(
              {state.done.prefix, state.done.ahead}, next.size());
          if (isNew)
            next.push_back(state);
          else if (state.score() < next[found->second].score())
            next[found->second] = state;
        }
      }
      narrowBeam(next, width);
      llvm::append_range(states, next);
      next.clear();
      known.clear();
    }
    SmallVector<int> order;
    for (OrderState state = states.back(); state.previous != none;
         state = states[state.previous])
      order.push_back(state.position);
    std::reverse(order.begin(), order.end());
    return order;
  }

private:
  /// Returns the state that follows `before` when the node at `position` runs.
  OrderState stateAfter(const OrderState &before, int position) const {
    OrderState state = before;
    state.done = before.done.with(position);
    state.position = position;
    auto hasRun = [&](int other) { return state.done.contains(other); };
    int64_t freed = 0, shared = 0;
    for (int tensor : touched[position]) {
      ArrayRef<int> writers = users.writersOf(tensor);
      int64_t bytes = graph.bytesOf(tensor);
      if (!writers.empty() && llvm::none_of(writers, [&](int writer) {
            return before.done.contains(writer);
          }))
        state.liveBytes += bytes;
      if (graph.tensors[tensor].outlives ||
          !llvm::all_of(llvm::reverse(users.readersOf(tensor)), hasRun) ||
          !llvm::all_of(writers, hasRun))
        continue;
      freed += bytes;
      if (llvm::is_contained(reusable[position], tensor))
        shared = graph.bytesOf(graph.nodes[position].outputs.front().tensor);
    }
    int64_t during = state.liveBytes - shared;
    state.liveBytes -= freed;
    state.peak = std::max(state.peak, during);
    state.pressure += double(during) * double(during);
    return state;
  }

  SmallVector<OrderState> successorsOf(const OrderState &state) const {
    SmallVector<OrderState> all;
    int end = std::min(count, state.done.prefix + lookahead);
    for (int position = state.done.prefix; position < end; ++position) {
      auto hasRun = [&](int other) { return state.done.contains(other); };
      // The latest predecessor is the likeliest not to have run.
      if (hasRun(position) ||
          !llvm::all_of(llvm::reverse(predecessors[position]), hasRun))
        continue;
      all.push_back(stateAfter(state, position));
      // Nothing is gained by putting off a node that takes no further room.
      if (all.back().pressure - state.pressure <=
          double(state.liveBytes) * double(state.liveBytes))
        return {all.back()};
    }
    return all;
  }

  const TensorGraph &graph;
  TensorUsers users;
  int count;
  /// For each node: the nodes that must run before it, the tensors that it
  /// keeps live, and those that it could write its output over.
  std::vector<SmallVector<int, 2>> predecessors;
  std::vector<llvm::SmallSetVector<int, 4>> touched;
  std::vector<SmallVector<int, 2>> reusable;
  OrderState start;
};
} // namespace

static TensorGraph permuted(const TensorGraph &graph, ArrayRef<int> order) {
  TensorGraph result{graph.tensors, {}, graph.alignment, graph.target};
  for (int position : order)
    result.nodes.push_back(graph.nodes[position]);
  return result;
}

void schedule::reorder(TensorGraph &graph) {
  if (graph.nodes.size() < 3)
    return;
  TensorGraph chains = permuted(graph, OrderSearch(graph).depthFirstOrder());
  TensorGraph best = permuted(chains, OrderSearch(chains).search());
  // Chains are the best for tiles, so the others have to be clearly better.
  constexpr double margin = 0.95;
  OrderState lowest = OrderSearch(chains).finalState();
  for (TensorGraph *other : {&graph, &best}) {
    OrderState state = OrderSearch(*other).finalState();
    if (std::pair(state.peak, state.pressure / margin) < lowest.score()) {
      lowest = state;
      chains = *other;
    }
  }
  graph = permuted(chains, OrderSearch(chains).sourcesLastOrder());
}
