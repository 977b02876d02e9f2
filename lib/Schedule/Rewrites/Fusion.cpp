// Fuses elementwise nodes into their readers, from the last to the first, so
// that the branches of a diamond have become one reader when its top is
// reached.

#include "Schedule/Rewrites/Editor.h"
#include "Schedule/Rewrites/Inline.h"
#include "Schedule/Rewrites/Rewrites.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

/// Beyond these, a body no longer fits in registers, and fusing takes
/// quadratic time.
constexpr size_t maxStages = 32, maxReads = 16;

/// The one op of a node that only converts its one operand.
static Operation *conversionOf(const Node &node) {
  if (node.stages.size() != 1 || node.reads.size() != 1 ||
      !llvm::hasNItems(*node.stages.front().body, 2))
    return nullptr;
  Operation *op = &node.stages.front().body->front();
  auto operand = op->getNumOperands() == 1
                     ? dyn_cast<BlockArgument>(op->getOperand(0))
                     : nullptr;
  return isa<CastOpInterface>(op) && operand &&
                 operand.getOwner() == op->getBlock() &&
                 op->getNextNode()->getOperand(0) == op->getResult(0)
             ? op
             : nullptr;
}

/// Named products convert their operands to the type of their output, as
/// signed.
static bool convertsByItself(const Node &reader, Operation *conversion,
                             const Graph &graph) {
  if (!isa<arith::ExtFOp, arith::TruncFOp, arith::ExtSIOp, arith::SIToFPOp>(
          conversion) ||
      !conversion->getAttrs().empty() ||
      conversion->getResult(0).getType() !=
          graph.tensors[reader.outputs.front().tensor].element ||
      !isa<linalg::ContractionOpInterface, linalg::ConvolutionOpInterface>(
          reader.origin) ||
      reader.origin->getName().getStringRef().contains("unsigned"))
    return false;
  auto cast = reader.origin->getAttrOfType<linalg::TypeFnAttr>("cast");
  return !cast || cast.getValue() == linalg::TypeFn::cast_signed;
}

static std::optional<Node> fuse(const Node &producer, const Node &reader,
                                const Graph &graph) {
  // A converted weight is worth converting again each time that it is used.
  Operation *conversion = conversionOf(producer);
  int source = conversion ? producer.reads.front().tensor : none;
  bool isWeight = source != none && graph.tensors[source].isGiven();
  int output = producer.outputs.front().tensor;
  int64_t uses = llvm::count_if(
      reader.reads, [&](const Read &read) { return read.tensor == output; });
  if (reader.fastMath ||
      reader.stages.size() + uses * producer.stages.size() > maxStages ||
      reader.reads.size() + uses * producer.reads.size() > maxReads)
    return std::nullopt;
  // Code generators look for named products and windows, but not for sums.
  bool keepsName = reader.named && !reader.isElementwise() &&
                   !isa<linalg::ReduceOp>(reader.origin);
  if (!isWeight &&
      (keepsName || uses * product(reader.extents) > product(producer.extents)))
    return std::nullopt;
  return inlineProducer(reader, producer, /*maySplit=*/true,
                        isWeight && reader.named &&
                            convertsByItself(reader, conversion, graph));
}

static void fuseOnce(Graph &graph) {
  Editor editor(graph);
  for (int position = editor.size(); position--;) {
    std::optional<int> output = editor.soleOutputOf(position);
    Node producer = output ? editor[position] : Node();
    if (!output || !producer.isElementwise() || producer.asserts ||
        producer.fastMath ||
        llvm::any_of(producer.reads, [&](const Read &read) {
          return read.kind == Read::Kind::Gather &&
                 !graph.tensors[read.tensor].isGiven();
        }))
      continue;
    SmallVector<int> readers(editor.users.readersOf(*output));
    if (readers.size() > 1 && !conversionOf(producer))
      continue;
    editor.erase(position);
    bool all = llvm::all_of(readers, [&](int reader) {
      std::optional<Node> fused = fuse(producer, editor[reader], graph);
      if (fused)
        editor.replace(reader, std::move(*fused));
      return fused.has_value();
    });
    if (all)
      editor.keepUnlessWorse();
    else
      editor.undo();
  }
}

// A node that would keep two operands alive may keep only one, once its own
// producers are part of it.
void schedule::fuseElementwise(Graph &graph) {
  fuseOnce(graph);
  fuseOnce(graph);
}
