// Moves a tensor into the place that it is copied to: its writers write there,
// and its readers read there. The target is then live from the first of those
// writes, which is why a skip connection may be better left a copy.

#include "Schedule/Rewrites/Editor.h"
#include "Schedule/Rewrites/Inline.h"
#include "Schedule/Rewrites/Rewrites.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

/// Makes each use of what `copy` reads a use of what it writes.
static bool redirect(Editor &editor, Node copy) {
  joinLoops(copy.extents, copy.walks());
  const Use &from = copy.reads.front(), &to = copy.outputs.front();
  llvm::SmallSetVector<int, 8> positions;
  positions.insert_range(editor.users.writersOf(from.tensor));
  positions.insert_range(editor.users.readersOf(from.tensor));
  std::vector<std::pair<int, Node>> changed;
  for (int position : positions) {
    Node node = editor[position];
    auto move = [&](Use &use) {
      if (use.tensor != from.tensor)
        return true;
      std::optional<Coordinates> coordinates = locateIn(
          node, use, from, copy.extents, !node.named || node.isElementwise());
      if (coordinates)
        use = {compose(to, *coordinates, node.extents.size()), to.tensor};
      return coordinates.has_value();
    };
    if (!llvm::all_of(node.reads, move) || !llvm::all_of(node.outputs, move))
      return false;
    changed.emplace_back(position, std::move(node));
  }
  for (auto &[position, node] : changed)
    editor.replace(position, std::move(node));
  return true;
}

static bool isMovable(const Editor &editor, int tensor) {
  return editor.graph.tensors[tensor].isTemporary() &&
         !editor.graph.tensors[tensor].border && !editor.isGathered(tensor);
}

/// Says whether the node at `position` was a copy, and is gone.
static bool moveSource(Editor &editor, int position) {
  Node copy = editor[position];
  if (!copy.isCopy())
    return false;
  const Use &from = copy.reads.front();
  int64_t count = product(copy.extents);
  if (from.tensor == copy.outputs.front().tensor ||
      !isMovable(editor, from.tensor) ||
      countDistinct(from, copy.extents) != count ||
      editor.graph.tensors[from.tensor].size() != count ||
      !redirect(editor, copy))
    return false;
  editor.erase(position);
  return true;
}

/// A join whose pieces already lie side by side in `target` is a view of that,
/// as each of a growing series of joins is of the last.
static void shareJoin(Editor &editor, int join, int target) {
  SmallVector<int> writers(editor.users.writersOf(join));
  const Shape &shape = editor.graph.tensors[join].shape;
  const Shape &larger = editor.graph.tensors[target].shape;
  if (!isMovable(editor, join) || shape.size() != larger.size())
    return;
  Linear dense = rowMajor(shape), placed = rowMajor(larger);
  for (auto [stride, size, room] : llvm::zip(placed.strides, shape, larger)) {
    if (size > room)
      return;
    stride *= size > 1;
  }

  std::optional<int64_t> shift;
  int64_t covered = 0;
  for (int position : writers) {
    const Node &copy = editor[position];
    if (!copy.isCopy() || copy.reads.front().tensor != target)
      return;
    std::optional<Coordinates> coordinates =
        locate(copy.outputs.front(), copy.extents, dense, shape);
    if (!coordinates)
      return;
    Linear wanted = compose(placed, *coordinates, copy.extents.size());
    int64_t distance = copy.reads.front().offset - wanted.offset;
    if (wanted.strides != copy.reads.front().strides ||
        shift.value_or(distance) != distance)
      return;
    shift = distance;
    covered += product(copy.extents);
  }
  placed.offset = shift.value_or(0);
  if (covered == product(shape) &&
      redirect(editor, makeCopy(shape, {dense, join}, {placed, target}, {})))
    for (int position : writers)
      editor.erase(position);
}

void schedule::writeInPlaceOfCopies(Graph &graph) {
  Editor editor(graph);
  for (int position = editor.size(); position--;) {
    if (!editor[position].isCopy())
      continue;
    int target = editor[position].outputs.front().tensor;
    SmallVector<int> writers(editor.users.writersOf(target));
    // The first piece to move makes all of the target live, so it may pay only
    // together with the rest.
    auto isLaterCopy = [&](int writer) {
      return writer > position && editor[writer].isCopy();
    };
    if (writers.size() > 1 && llvm::none_of(writers, isLaterCopy)) {
      for (int writer : writers)
        moveSource(editor, writer);
      llvm::SmallSetVector<int, 8> joins;
      for (int reader : editor.users.readersOf(target))
        if (editor[reader].isCopy())
          joins.insert(editor[reader].outputs.front().tensor);
      for (int join : joins)
        if (join != target)
          shareJoin(editor, join, target);
      editor.keepUnlessWorse();
    }
    if (moveSource(editor, position))
      editor.keepUnlessWorse();
  }
}
