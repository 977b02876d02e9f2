// Takes out the nodes that only move, repeat or discard elements. The readers
// of a copy get a strided view of its source:
//
//   linalg.transpose ins(%w) outs(%t)     %v = memref.reinterpret_cast %w
//   linalg.matmul ins(%x, %t)         =>       to strides: [1, 32]
//                                         linalg.matmul ins(%x, %v)

#include "Schedule/Rewrites/GraphEditor.h"
#include "Schedule/Rewrites/Inline.h"
#include "Schedule/Rewrites/Rewrites.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

static void eraseUnread(GraphEditor &editor, RewriteLog &log) {
  auto isUnread = [&](const TensorAccess &output) {
    return editor.graph.tensors[output.tensor].isTemporary() &&
           editor.users.readersOf(output.tensor).empty();
  };
  for (int position = editor.size(); position--;) {
    const GraphNode &node = editor[position];
    if (node.hasAssert || !llvm::all_of(node.outputs, isUnread))
      continue;
    int output = node.outputs.front().tensor;
    editor.erase(position);
    log.record(editor.graph, output, "nothing reads it", editor.commit());
  }
}

constexpr StringLiteral needsReshapedCopy =
    "a reader's subscripts are not linear in the source";

/// Makes each reader of the output of `copy` read its source, if it can.
/// Returns whether all of them do.
static bool bypassCopy(GraphEditor &editor, const GraphNode &copy) {
  // Splitting a reader's loops turns a named op into a generic one. That is
  // worth it to save a copy of a weight, but not of an activation.
  bool isWeight = editor.graph.tensors[copy.reads.front().tensor].isExternal();
  bool all = true;
  for (int position :
       llvm::to_vector(editor.users.readersOf(copy.outputs.front().tensor))) {
    const GraphNode &reader = editor[position];
    bool maySplit = isWeight || !reader.isNamed || reader.isElementwise();
    std::optional<GraphNode> changed = inlineProducer(reader, copy, maySplit);
    if (changed)
      editor.replace(position, std::move(*changed));
    all &= changed.has_value();
  }
  return all;
}

/// Where all the operands of a node are broadcast along some loops, computes
/// the node without those loops, and has its readers broadcast the result.
static void sinkBroadcast(GraphEditor &editor, int position, RewriteLog &log) {
  GraphNode node = editor[position];
  TensorAccess whole = node.outputs.front();
  Shape extents = node.extents;
  for (auto [loop, extent] : llvm::enumerate(node.extents))
    if (llvm::none_of(node.reads, [&](const TensorRead &read) {
          return read.strides[loop];
        }))
      extent = 1;
  if (node.extents == extents)
    return;

  GraphTensor small = editor.graph.tensors[whole.tensor];
  small.shape = node.extents;
  TensorAccess part{rowMajor(node.extents), editor.graph.add(std::move(small))};
  node.outputs.front() = part;
  GraphNode broadcast = makeCopy(extents, part, whole, node.sourceOp);
  editor.replace(position, std::move(node));
  RefusalText refusal = needsReshapedCopy;
  if (bypassCopy(editor, broadcast))
    refusal = editor.commit();
  else
    editor.undo();
  log.record(editor.graph, whole.tensor,
             "it is computed before its operands are broadcast", refusal);
}

void schedule::absorbCopies(TensorGraph &graph, RewriteLog &log) {
  GraphEditor editor(graph);
  eraseUnread(editor, log);
  for (int position = 0; position < editor.size(); ++position) {
    if (editor[position].isErased())
      continue;
    RefusalText refusal = editor.checkInlinable(position);
    if (!editor[position].isCopy()) {
      if (refusal.empty())
        sinkBroadcast(editor, position, log);
      continue;
    }
    GraphNode copy = editor[position];
    if (refusal.empty()) {
      // The readers that can do without the copy do so, even if others cannot.
      bool isUnused = bypassCopy(editor, copy);
      if (isUnused)
        editor.erase(position);
      refusal = editor.commit();
      if (!isUnused)
        refusal = needsReshapedCopy;
    }
    log.record(graph, copy.outputs.front().tensor,
               "its readers read its source", refusal);
  }
}
