// Elides the copies that concatenate, pad or return a tensor. The tensor moves
// into the place that it was copied to, where its writers then write and its
// readers read:
//
//   linalg.exp ins(%x) outs(%t)           %v = memref.reinterpret_cast %all
//   %v = memref.subview %all[8] [8] [1]  =>    to offset: [8]
//   memref.copy %t, %v                    linalg.exp ins(%x) outs(%v)
//
// The target is then live from the first of those writes, which is why a skip
// connection may be better left a copy.

#include "Schedule/Rewrites/GraphEditor.h"
#include "Schedule/Rewrites/Inline.h"
#include "Schedule/Rewrites/Rewrites.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

/// Turns each access to what `copy` reads into an access to what it writes.
/// Changes nothing, and returns false, if one of them would not be linear.
static bool redirectAccesses(GraphEditor &editor, GraphNode copy) {
  joinLoops(copy.extents, copy.accesses());
  const TensorAccess &from = copy.reads.front(), &to = copy.outputs.front();
  llvm::SmallSetVector<int, 8> positions;
  positions.insert_range(editor.users.writersOf(from.tensor));
  positions.insert_range(editor.users.readersOf(from.tensor));
  std::vector<std::pair<int, GraphNode>> changed;
  for (int position : positions) {
    GraphNode node = editor[position];
    auto redirect = [&](TensorAccess &access) {
      if (access.tensor != from.tensor)
        return true;
      bool maySplit = !node.isNamed || node.isElementwise();
      std::optional<Coordinates> coordinates =
          locateIn(node, access, from, copy.extents, maySplit);
      if (coordinates)
        access = {compose(to, *coordinates, node.extents.size()), to.tensor};
      return coordinates.has_value();
    };
    if (!llvm::all_of(node.reads, redirect) ||
        !llvm::all_of(node.outputs, redirect))
      return false;
    changed.emplace_back(position, std::move(node));
  }
  for (auto &[position, node] : changed)
    editor.replace(position, std::move(node));
  return true;
}

static RefusalText checkMovable(const GraphEditor &editor, int tensor) {
  if (!editor.graph.tensors[tensor].isTemporary())
    return "it is not a temporary";
  if (editor.graph.tensors[tensor].padding)
    return "it is padded";
  if (editor.users.isGathered(tensor))
    return "a reader gathers from it";
  return {};
}

/// Moves the source of the copy at `position` into its target, and erases the
/// copy. The change is left pending.
static RefusalText moveSource(GraphEditor &editor, int position) {
  GraphNode copy = editor[position];
  const TensorAccess &from = copy.reads.front();
  if (from.tensor == copy.outputs.front().tensor)
    return "it is copied within itself";
  if (RefusalText refusal = checkMovable(editor, from.tensor); !refusal.empty())
    return refusal;
  int64_t count = product(copy.extents);
  if (countDistinct(from, copy.extents) != count ||
      editor.graph.tensors[from.tensor].size() != count)
    return "the copy slices or broadcasts it";
  if (!redirectAccesses(editor, copy))
    return "an access to it would not be linear in the copy's target";
  editor.erase(position);
  return {};
}

/// Makes `concat` a view of `target` if its pieces already lie side by side
/// there, as for each of a growing series of concatenations in the last one.
/// Returns whether it did; the change is left pending.
static bool viewConcatIn(GraphEditor &editor, int concat, int target) {
  SmallVector<int> writers(editor.users.writersOf(concat));
  const Shape &shape = editor.graph.tensors[concat].shape;
  const Shape &larger = editor.graph.tensors[target].shape;
  if (!checkMovable(editor, concat).empty() || shape.size() != larger.size())
    return false;
  AccessMap dense = rowMajor(shape), placed = rowMajor(larger);
  for (auto [stride, size, room] : llvm::zip(placed.strides, shape, larger)) {
    if (size > room)
      return false;
    stride *= size > 1;
  }

  // Each piece must come from where `placed` puts it, but for one common shift.
  std::optional<int64_t> shift;
  int64_t covered = 0;
  for (int position : writers) {
    const GraphNode &copy = editor[position];
    if (!copy.isCopy() || copy.reads.front().tensor != target)
      return false;
    std::optional<Coordinates> coordinates =
        locate(copy.outputs.front(), copy.extents, dense, shape);
    if (!coordinates)
      return false;
    AccessMap wanted = compose(placed, *coordinates, copy.extents.size());
    int64_t distance = copy.reads.front().offset - wanted.offset;
    if (wanted.strides != copy.reads.front().strides ||
        shift.value_or(distance) != distance)
      return false;
    shift = distance;
    covered += product(copy.extents);
  }
  placed.offset = shift.value_or(0);
  if (covered != product(shape) ||
      !redirectAccesses(
          editor, makeCopy(shape, {dense, concat}, {placed, target}, nullptr)))
    return false;
  for (int position : writers)
    editor.erase(position);
  return true;
}

constexpr StringLiteral movedIntoTarget =
    "it is computed where it was copied to";

/// Moves all the pieces of `target` into it as one change. The first piece to
/// move makes all of `target` live, so it may pay only together with the rest.
static void moveAllPieces(GraphEditor &editor, int target, RewriteLog &log) {
  SmallVector<int> moved;
  for (int writer : llvm::to_vector(editor.users.writersOf(target))) {
    if (!editor[writer].isCopy())
      continue;
    int piece = editor[writer].reads.front().tensor;
    if (moveSource(editor, writer).empty())
      moved.push_back(piece);
  }
  llvm::SmallSetVector<int, 8> concats;
  for (int reader : editor.users.readersOf(target))
    if (editor[reader].isCopy())
      concats.insert(editor[reader].outputs.front().tensor);
  for (int concat : concats)
    if (concat != target && viewConcatIn(editor, concat, target))
      moved.push_back(concat);
  // If this is refused, each piece is still tried, and logged, by itself.
  if (editor.commit().empty())
    for (int tensor : moved)
      log.record(editor.graph, tensor, movedIntoTarget);
}

void schedule::elideConcats(TensorGraph &graph, RewriteLog &log) {
  GraphEditor editor(graph);
  for (int position = editor.size(); position--;) {
    if (!editor[position].isCopy())
      continue;
    int target = editor[position].outputs.front().tensor;
    ArrayRef<int> writers = editor.users.writersOf(target);
    auto isLaterCopy = [&](int writer) {
      return writer > position && editor[writer].isCopy();
    };
    if (writers.size() > 1 && llvm::none_of(writers, isLaterCopy))
      moveAllPieces(editor, target, log);
    if (!editor[position].isCopy())
      continue;

    int source = editor[position].reads.front().tensor;
    if (source == none || !graph.tensors[source].isTemporary())
      continue;
    RefusalText refusal = moveSource(editor, position);
    log.record(graph, source, movedIntoTarget,
               refusal.empty() ? editor.commit() : refusal);
  }
}
