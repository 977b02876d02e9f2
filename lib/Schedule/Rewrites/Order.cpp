// Orders nodes by dynamic programming over the sets of those that have run: the
// load between two nodes depends on that set alone.
//
// A set is a prefix of a first order and some of the next 64 nodes, and only
// the best sets of each size are kept. The peak is the least possible where
// neither limit is reached: in a small graph, and in a chain of small ones.
// Among equal peaks, lower loads elsewhere win, since tiles may remove the
// peak.

#include "Schedule/Graph/Costs.h"
#include "Schedule/Rewrites/Rewrites.h"

#include <bit>

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

constexpr int lookahead = 64;
/// How many sets are kept in all, and the least of each size.
constexpr size_t maxSets = 100'000, leastWidth = 16;

namespace {
struct Done {
  bool contains(int position) const {
    return position < prefix || (position < prefix + lookahead &&
                                 (ahead >> (position - prefix) & 1));
  }
  Done with(int position) const {
    uint64_t bits = ahead | uint64_t(1) << (position - prefix);
    int ones = std::countr_one(bits);
    return {prefix + ones, ones < lookahead ? bits >> ones : 0};
  }

  int prefix = 0;
  uint64_t ahead = 0;
};

struct State {
  auto score() const { return std::pair(peak, pressure); }

  Done done;
  int64_t load = 0, peak = 0;
  /// The sum of the squares of the loads so far.
  double pressure = 0;
  /// The state before this one, and the node that led here.
  int previous = none, position = none;
};

class Orderer {
public:
  explicit Orderer(const Graph &graph)
      : graph(graph), users(graph), count(graph.nodes.size()), needs(count),
        touched(count), reusable(count) {
    for (auto [position, node] : llvm::enumerate(graph.nodes)) {
      for (const Read &read : node.reads) {
        if (read.tensor == none)
          continue;
        for (int writer : users.writersOf(read.tensor))
          if (writer < int(position))
            needs[position].push_back(writer);
        if (graph.bytesOf(read.tensor))
          touched[position].insert(read.tensor);
      }
      for (const Use &output : node.outputs)
        touched[position].insert(output.tensor);
      if (users.writersOf(node.outputs.front().tensor).size() == 1)
        reusable[position] = overwritable(graph, node);
      llvm::sort(needs[position]);
    }
    for (int tensor : llvm::seq<int>(graph.tensors.size()))
      if (Life life = users.lifeOf(tensor); life.first < 0 && life.last >= 0)
        start.load += graph.bytesOf(tensor);
  }

  /// Each node as late as its readers allow, which keeps chains together.
  SmallVector<int> depthFirst() const {
    BitVector seen(count), needed(count);
    for (ArrayRef<int> writers : needs)
      for (int writer : writers)
        needed.set(writer);
    // A long branch goes first: the short one then waits least.
    std::vector<int> depth(count);
    std::vector<SmallVector<int, 2>> sorted = needs;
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

  /// Each node that reads nothing in memory just before its first reader, which
  /// raises no load.
  SmallVector<int> sourcesLate() const {
    SmallVector<std::tuple<int, bool, int>> places;
    for (auto [position, node] : llvm::enumerate(graph.nodes)) {
      int output = node.outputs.front().tensor;
      ArrayRef<int> readers = users.readersOf(output);
      bool moves = touched[position].size() == 1 && needs[position].empty() &&
                   users.writersOf(output).size() == 1 && !readers.empty();
      places.emplace_back(moves ? readers.front() : position, !moves, position);
    }
    llvm::sort(places);
    return llvm::map_to_vector(places,
                               [](auto place) { return std::get<2>(place); });
  }

  State asItStands() const {
    State state = start;
    for (int position = 0; position < count; ++position)
      state = after(state, position);
    return state;
  }

  SmallVector<int> search() const {
    size_t width = std::max(leastWidth, maxSets / count);
    std::vector<State> states = {start}, next;
    DenseMap<std::pair<int, uint64_t>, size_t> known;
    for (size_t first = 0, size = 0; size < size_t(count); ++size) {
      for (; first < states.size(); ++first) {
        for (State &state : successorsOf(states[first])) {
          state.previous = int(first);
          auto [found, isNew] = known.try_emplace(
              {state.done.prefix, state.done.ahead}, next.size());
          if (isNew)
            next.push_back(state);
          else if (state.score() < next[found->second].score())
            next[found->second] = state;
        }
      }
      if (next.size() > width) {
        // Half are those that have put off least, and half the lowest.
        auto isLower = [](const State &a, const State &b) {
          return std::tuple(a.peak, a.load, b.done.prefix, a.done.ahead) <
                 std::tuple(b.peak, b.load, a.done.prefix, b.done.ahead);
        };
        llvm::sort(next, [&](const State &a, const State &b) {
          return a.done.prefix == b.done.prefix ? isLower(a, b)
                                                : a.done.prefix > b.done.prefix;
        });
        llvm::sort(llvm::drop_begin(next, width / 2), isLower);
        next.resize(width);
      }
      llvm::append_range(states, next);
      next.clear();
      known.clear();
    }
    SmallVector<int> order;
    for (State state = states.back(); state.previous != none;
         state = states[state.previous])
      order.push_back(state.position);
    std::reverse(order.begin(), order.end());
    return order;
  }

private:
  State after(const State &before, int position) const {
    State state = before;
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
        state.load += bytes;
      if (graph.tensors[tensor].outlives ||
          !llvm::all_of(llvm::reverse(users.readersOf(tensor)), hasRun) ||
          !llvm::all_of(writers, hasRun))
        continue;
      freed += bytes;
      if (llvm::is_contained(reusable[position], tensor))
        shared = graph.bytesOf(graph.nodes[position].outputs.front().tensor);
    }
    int64_t during = state.load - shared;
    state.load -= freed;
    state.peak = std::max(state.peak, during);
    state.pressure += double(during) * double(during);
    return state;
  }

  SmallVector<State> successorsOf(const State &state) const {
    SmallVector<State> all;
    int end = std::min(count, state.done.prefix + lookahead);
    for (int position = state.done.prefix; position < end; ++position) {
      auto hasRun = [&](int other) { return state.done.contains(other); };
      if (hasRun(position) || !llvm::all_of(needs[position], hasRun))
        continue;
      all.push_back(after(state, position));
      // Nothing is gained by putting off a node that takes no further room.
      if (all.back().pressure - state.pressure <=
          double(state.load) * double(state.load))
        return {all.back()};
    }
    return all;
  }

  const Graph &graph;
  Users users;
  int count;
  std::vector<SmallVector<int, 2>> needs;
  std::vector<llvm::SmallSetVector<int, 4>> touched;
  std::vector<SmallVector<int, 2>> reusable;
  State start;
};
} // namespace

static Graph permuted(const Graph &graph, ArrayRef<int> order) {
  Graph result{graph.tensors, {}, graph.alignment};
  for (int position : order)
    result.nodes.push_back(graph.nodes[position]);
  return result;
}

void schedule::reorder(Graph &graph) {
  if (graph.nodes.size() < 3)
    return;
  Graph chains = permuted(graph, Orderer(graph).depthFirst());
  Graph best = permuted(chains, Orderer(chains).search());
  // Chains are the best for tiles, so the others have to be clearly better.
  constexpr double margin = 0.95;
  State lowest = Orderer(chains).asItStands();
  for (Graph *other : {&graph, &best}) {
    State state = Orderer(*other).asItStands();
    if (std::pair(state.peak, state.pressure / margin) < lowest.score()) {
      lowest = state;
      chains = *other;
    }
  }
  graph = permuted(chains, Orderer(chains).sourcesLate());
}
