// Fuses elementwise nodes into their readers:
//
//   linalg.add ins(%a, %b) outs(%t)       linalg.generic ins(%a, %b) outs(%y)
//   linalg.exp ins(%t) outs(%y)       =>    { arith.addf; math.exp }
//
// Nodes are visited from the last to the first, so that the branches of a
// diamond have become one reader when its top is reached.

#include "Schedule/Rewrites/GraphEditor.h"
#include "Schedule/Rewrites/Inline.h"
#include "Schedule/Rewrites/Rewrites.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

/// Beyond these, a body no longer fits in registers, and fusing takes
/// quadratic time.
constexpr size_t maxFusedPayloads = 32, maxFusedReads = 16;

/// Returns the cast op of a node that only converts its one operand, or null.
static Operation *conversionOf(const GraphNode &node) {
  if (node.payloads.size() != 1 || node.reads.size() != 1 ||
      !llvm::hasNItems(*node.payloads.front().body, 2))
    return nullptr;
  Operation *op = &node.payloads.front().body->front();
  if (!isa<CastOpInterface>(op) || op->getNumOperands() != 1)
    return nullptr;
  auto operand = dyn_cast<BlockArgument>(op->getOperand(0));
  bool takesArgument = operand && operand.getOwner() == op->getBlock();
  bool isYielded = op->getNextNode()->getOperand(0) == op->getResult(0);
  return takesArgument && isYielded ? op : nullptr;
}

/// Returns whether the named op `reader` applies `conversion` by itself. Named
/// products convert their operands to the type of their output, as signed.
static bool isImplicitCast(const GraphNode &reader, Operation *conversion,
                           const TensorGraph &graph) {
  if (!isa<arith::ExtFOp, arith::TruncFOp, arith::ExtSIOp, arith::SIToFPOp>(
          conversion) ||
      !conversion->getAttrs().empty())
    return false;
  if (conversion->getResult(0).getType() !=
      graph.tensors[reader.outputs.front().tensor].element)
    return false;
  Operation *op = reader.sourceOp;
  if (!isa<linalg::ContractionOpInterface, linalg::ConvolutionOpInterface>(
          op) ||
      op->getName().getStringRef().contains("unsigned"))
    return false;
  auto cast = op->getAttrOfType<linalg::TypeFnAttr>("cast");
  return !cast || cast.getValue() == linalg::TypeFn::cast_signed;
}

static RefusalText checkProducer(const GraphEditor &editor, int position) {
  if (RefusalText refusal = editor.checkInlinable(position); !refusal.empty())
    return refusal;
  const GraphNode &producer = editor[position];
  if (producer.hasAssert)
    return "its op asserts";
  if (producer.hasFastMath)
    return "its op has fast-math flags";
  if (llvm::any_of(producer.reads, [&](const TensorRead &read) {
        return read.kind == TensorRead::Kind::Gather &&
               !editor.graph.tensors[read.tensor].isExternal();
      }))
    return "its op gathers from a temporary";
  if (editor.users.readersOf(producer.outputs.front().tensor).size() > 1 &&
      !conversionOf(producer))
    return "it has several readers";
  return {};
}

static RefusalText fuseIntoReader(GraphEditor &editor,
                                  const GraphNode &producer, int position) {
  const TensorGraph &graph = editor.graph;
  const GraphNode &reader = editor[position];
  int output = producer.outputs.front().tensor;
  int64_t uses = llvm::count_if(reader.reads, [&](const TensorRead &read) {
    return read.tensor == output;
  });
  if (reader.hasFastMath)
    return "its reader has fast-math flags";
  if (reader.payloads.size() + uses * producer.payloads.size() >
          maxFusedPayloads ||
      reader.reads.size() + uses * producer.reads.size() > maxFusedReads)
    return "the fused body would be too large";

  // A converted weight is worth converting again each time that it is used.
  Operation *conversion = conversionOf(producer);
  int source = conversion ? producer.reads.front().tensor : none;
  bool isWeight = source != none && graph.tensors[source].isExternal();
  // Code generators look for named products and windows, but not for sums.
  if (!isWeight && reader.isNamed && !reader.isElementwise() &&
      !isa<linalg::ReduceOp>(reader.sourceOp))
    return "its reader is a named product, convolution or pool";
  if (!isWeight && uses * product(reader.extents) > product(producer.extents))
    return "its reader would compute elements more than once";

  std::optional<GraphNode> fused = inlineProducer(
      reader, producer, /*maySplit=*/true,
      isWeight && reader.isNamed && isImplicitCast(reader, conversion, graph));
  if (!fused)
    return "it starts a sum, or its reader's subscripts are not linear in it";
  editor.replace(position, std::move(*fused));
  return {};
}

static RefusalText fuseProducer(GraphEditor &editor, int position) {
  if (RefusalText refusal = checkProducer(editor, position); !refusal.empty())
    return refusal;
  GraphNode producer = editor[position];
  SmallVector<int> readers(
      editor.users.readersOf(producer.outputs.front().tensor));
  editor.erase(position);
  for (int reader : readers) {
    RefusalText refusal = fuseIntoReader(editor, producer, reader);
    if (!refusal.empty()) {
      editor.undo();
      return refusal;
    }
  }
  return editor.commit();
}

void schedule::fuseElementwise(TensorGraph &graph, RewriteLog &log) {
  // A node that would keep two operands alive may keep only one, once its own
  // producers are part of it. So there is a second round.
  for (bool isLastRound : {false, true}) {
    GraphEditor editor(graph);
    for (int position = editor.size(); position--;) {
      int output = editor[position].outputs.front().tensor;
      RefusalText refusal = fuseProducer(editor, position);
      if (refusal.empty() || isLastRound)
        log.record(graph, output, "its readers compute it", refusal);
    }
  }
}
