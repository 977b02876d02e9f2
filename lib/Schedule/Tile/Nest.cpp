#include "Schedule/Tile/Nest.h"

#include <numeric>

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

Nest::Nest(const Axes &axes) : axes(axes), end(int(axes.graph.nodes.size())) {
  measure(llvm::to_vector(llvm::seq<int>(axes.graph.tensors.size())));
}

Nest::Nest(const Nest &outer, std::shared_ptr<const Loop> inner)
    : axes(outer.axes), begin(inner->begin), end(inner->end),
      overwrites(outer.findOverwrites(*inner)), around(outer.around),
      promised(outer.promised) {
  const Loop &loop = *around.emplace_back(std::move(inner));
  llvm::append_range(promised, overwrites);
  for (int tensor : loop.leaving)
    external += outer.bytesOf(tensor);
  for (const Overwrite &overwrite : overwrites)
    external -= outer.bytesOf(overwrite.to);
  if (loop.rolls)
    for (int tensor : loop.local)
      if (loop.localWindowOf(tensor)->carried)
        external += axes.graph.bytesOf(tensor, product(carriedShape(tensor)));
  measure(loop.local);
}

std::optional<Nest> Nest::enter(std::shared_ptr<const Loop> loop) const {
  if (!admits(*loop))
    return std::nullopt;
  return Nest(*this, std::move(loop));
}

bool Nest::rolls() const {
  return llvm::any_of(around, [](const auto &loop) { return loop->rolls; });
}

bool Nest::cuts(int position, int loop) const {
  return loop != none && llvm::any_of(around, [&](const auto &outer) {
           return outer->cutOf(position).share.loop == loop;
         });
}

bool Nest::admits(const Loop &loop) const {
  if (loop.rolls && rolls())
    return false;
  for (int position = loop.begin; position < loop.end; ++position)
    if (cuts(position, loop.cutOf(position).share.loop))
      return false;
  for (int tensor : loop.local) {
    const Window &window = *loop.localWindowOf(tensor);
    for (const auto &outer : around) {
      const Window *wider = outer->localWindowOf(tensor);
      if (!wider ||
          (window.dimension != none && window.dimension == wider->dimension))
        return false;
      // Each trip must have a part of the carried overlap to itself.
      if (wider->carried &&
          (window.dimension == none || window.length > window.rate))
        return false;
    }
  }
  return llvm::all_of(promised, [&](const Overwrite &overwrite) {
    return overwrite.position < loop.begin || overwrite.position >= loop.end ||
           allows(axes, loop, overwrite);
  });
}

bool Nest::holds(int tensor) const {
  return around.empty() || around.back()->localWindowOf(tensor);
}

Shape Nest::storedShape(int tensor, size_t depth) const {
  Shape shape = axes.shapeOf(tensor);
  for (const auto &loop : loops().take_front(depth))
    if (const Window &window = *loop->localWindowOf(tensor);
        window.dimension != none)
      shape[window.dimension] = window.length;
  return shape;
}

Shape Nest::carriedShape(int tensor) const {
  Shape shape = storedShape(tensor, around.size());
  const Window &window = *around.back()->localWindowOf(tensor);
  shape[window.dimension] = window.carried;
  return shape;
}

int64_t Nest::bytesOf(int tensor) const {
  if (around.empty())
    return axes.graph.bytesOf(tensor);
  return holds(tensor)
             ? axes.graph.bytesOf(tensor,
                                  product(storedShape(tensor, around.size())))
             : 0;
}

SmallVector<Share, 3> Nest::sharesOf(int position) const {
  return llvm::map_to_vector<3>(
      around, [&](const auto &loop) { return loop->cutOf(position).share; });
}

double Nest::workAt(int position) const {
  return workOf(axes.graph.nodes[position], sharesOf(position));
}

/// For filling its border, and for moving what is carried in and out.
double Nest::timeToPrepare(int tensor) const {
  double passes = axes.graph.tensors[tensor].border ? 0.5 : 0;
  double copies = passes * 2, trips = 1;
  if (!copies && !rolls())
    return 0;
  size_t depth = 0;
  for (const auto &loop : around) {
    const Window *window = loop->localWindowOf(tensor);
    if (!window)
      break;
    ++depth;
    trips *= double(loop->trips());
    if (window->carried) {
      copies += 2;
      passes += 2 * double(window->carried) / double(window->length);
    }
  }
  return trips *
         timeOfCopies(copies,
                      passes * double(product(storedShape(tensor, depth))));
}

void Nest::measure(ArrayRef<int> tensors) {
  live.assign(end - begin + 2, 0);
  for (int tensor : tensors) {
    Life life = axes.users.lifeOf(tensor);
    if (life.first >= life.last)
      continue;
    int64_t bytes = bytesOf(tensor);
    live[life.first + 1 - begin] += bytes;
    live[life.last + 1 - begin] -= bytes;
  }
  std::partial_sum(live.begin(), live.end(), live.begin());

  elapsed.assign(1, 0);
  for (int position = begin; position < end; ++position) {
    const Node &node = axes.graph.nodes[position];
    double time = schedule::timeOf(node, sharesOf(position));
    for (const Use &output : node.outputs)
      if (axes.users.writersOf(output.tensor).front() == position)
        time += timeToPrepare(output.tensor);
    elapsed.push_back(elapsed.back() + time);
  }
}

int64_t Nest::loadAt(int position) const {
  int64_t load = liveBefore(position);
  for (const Use &output : axes.graph.nodes[position].outputs)
    if (axes.users.writersOf(output.tensor).front() == position)
      load += bytesOf(output.tensor);
  for (const Overwrite &overwrite : overwritesAt(position))
    load -= bytesOf(overwrite.to);
  return load;
}

int64_t Nest::flatPeak() const {
  int64_t peak = 0;
  for (int position = begin; position < end; ++position)
    peak = std::max(peak, loadAt(position));
  return peak;
}

/// Whether both are stored here, and alike, and the first is not read later.
bool Nest::mayShare(const Overwrite &overwrite) const {
  auto [position, from, to] = overwrite;
  const Graph &graph = axes.graph;
  if (!graph.tensors[from].isTemporary() ||
      axes.users.lifeOf(from).last > position ||
      axes.users.writersOf(to).size() != 1 ||
      graph.nodes[position].outputs.front().tensor != to ||
      !graph.mayOverwrite(graph.nodes[position], 0, from))
    return false;
  return llvm::all_of(around, [&](const auto &loop) {
    const Window *a = loop->localWindowOf(from), *b = loop->localWindowOf(to);
    return a && b && !a->carried && !b->carried && Slide(*a) == Slide(*b) &&
           a->dimension == b->dimension &&
           axes.shapeOf(from) == axes.shapeOf(to);
  });
}

SmallVector<Overwrite, 1> Nest::overwritesAt(int position) const {
  const Node &node = axes.graph.nodes[position];
  for (const Read &read : node.reads)
    if (Overwrite overwrite{position, read.tensor, node.outputs.front().tensor};
        read.tensor != none && mayShare(overwrite))
      return {overwrite};
  return {};
}

SmallVector<Overwrite, 1> Nest::findOverwrites(const Loop &loop) const {
  SmallVector<int> dying;
  for (int position = loop.begin; position < loop.end; ++position)
    for (const Read &read : axes.graph.nodes[position].reads)
      if (read.tensor != none && axes.graph.tensors[read.tensor].isTemporary())
        if (Life life = axes.users.lifeOf(read.tensor);
            life.last == position && life.first < loop.begin &&
            !llvm::is_contained(dying, read.tensor))
          dying.push_back(read.tensor);

  SmallVector<Overwrite, 1> found;
  for (int to : loop.leaving) {
    int position = axes.users.writersOf(to).front();
    int *from = llvm::find_if(dying, [&](int from) {
      return mayShare({position, from, to}) &&
             allows(axes, loop, {position, from, to});
    });
    if (from != dying.end()) {
      found.push_back({position, *from, to});
      dying.erase(from);
    }
  }
  return found;
}
