// Takes out the nodes that only move, repeat or discard elements.

#include "Schedule/Rewrites/Editor.h"
#include "Schedule/Rewrites/Inline.h"
#include "Schedule/Rewrites/Rewrites.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

static void eraseUnread(Editor &editor) {
  auto isUnread = [&](const Use &output) {
    return editor.graph.tensors[output.tensor].isTemporary() &&
           editor.users.readersOf(output.tensor).empty();
  };
  for (int position = editor.size(); position--;) {
    if (!editor[position].asserts &&
        llvm::all_of(editor[position].outputs, isUnread)) {
      editor.erase(position);
      editor.keepUnlessWorse();
    }
  }
}

/// Says whether all the readers of the output of `copy` now do without it.
static bool bypass(Editor &editor, const Node &copy) {
  // A named op is worth more than a copy of an activation, but not of a weight.
  bool isWeight = editor.graph.tensors[copy.reads.front().tensor].isGiven();
  bool all = true;
  for (int position :
       llvm::to_vector(editor.users.readersOf(copy.outputs.front().tensor))) {
    const Node &reader = editor[position];
    std::optional<Node> changed = inlineProducer(
        reader, copy, isWeight || !reader.named || reader.isElementwise());
    if (changed)
      editor.replace(position, std::move(*changed));
    all &= changed.has_value();
  }
  return all;
}

/// What is computed from broadcasts alone is computed once and broadcast.
static void computeOnce(Editor &editor, int position) {
  Node node = editor[position];
  Use whole = node.outputs.front();
  Shape extents = node.extents;
  for (auto [loop, extent] : llvm::enumerate(node.extents))
    if (llvm::none_of(node.reads,
                      [&](const Read &read) { return read.strides[loop]; }))
      extent = 1;
  if (node.extents == extents)
    return;
  Tensor small = editor.graph.tensors[whole.tensor];
  small.shape = node.extents;
  Use part{rowMajor(node.extents), editor.graph.add(std::move(small))};
  node.outputs.front() = part;
  Node broadcast = makeCopy(extents, part, whole, node.origin);
  editor.replace(position, std::move(node));
  if (bypass(editor, broadcast))
    editor.keepUnlessWorse();
  else
    editor.undo();
}

void schedule::absorbCopies(Graph &graph) {
  Editor editor(graph);
  eraseUnread(editor);
  for (int position = 0; position < editor.size(); ++position) {
    if (!editor.soleOutputOf(position) || !editor[position].isElementwise())
      continue;
    if (!editor[position].isCopy()) {
      computeOnce(editor, position);
      continue;
    }
    if (bypass(editor, Node(editor[position])))
      editor.erase(position);
    editor.keepUnlessWorse();
  }
}
