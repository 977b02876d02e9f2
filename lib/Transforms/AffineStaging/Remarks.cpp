#include "Transforms/AffineStaging/Remarks.h"

#include "Analysis/Access.h"
#include "Builders/StockOps.h"
#include "mlir/Interfaces/CallInterfaces.h"

#include <set>

using namespace mlir;
using namespace berth;
using namespace berth::staging;

namespace {
class SlowRemarks {
public:
  SlowRemarks(const Nest &nest, const Decision &decision)
      : nest(nest), isStaged(nest.accesses.size()) {
    mark(decision);
  }

  void emit() { visit(nest.nodes, nullptr); }

private:
  void mark(const Decision &decision) {
    for (const Level &level : decision.levels)
      for (const StagingBuffer &buffer : level.buffers)
        for (unsigned access : buffer.group->accesses)
          isStaged.set(access);
    for (const auto &inner : decision.inner)
      mark(*inner);
  }

  void visit(ArrayRef<Node> nodes, const Node *loop) {
    for (const Node &node : nodes) {
      for (const std::vector<Node> &block : node.blocks)
        visit(block, node.loop ? &node : loop);
      if (node.barrier == node.op && touchesArrays(node.op))
        emitRemark(node.op->getLoc())
            << "this '" << node.op->getName() << "' stays in slow memory: "
            << "only loads and stores in 'for' and 'if' are staged";
      if (node.blocks.empty() && !node.barrier && !isStaged[node.firstAccess])
        remark(node, loop);
    }
  }

  static bool touchesArrays(Operation *op) {
    return !isa<CallOpInterface, memref::DeallocOp>(op) &&
           op->walk([](Operation *inner) {
               return llvm::any_of(inner->getOperands(), isMemRef)
                          ? WalkResult::interrupt()
                          : WalkResult::advance();
             }).wasInterrupted();
  }

  void remark(const Node &node, const Node *loop) {
    const staging::Access &access = nest.accesses[node.firstAccess];
    const Array &array = nest.arrays[access.array];
    if (array.type.getMemorySpace() == scratchpadSpace(node.op->getContext()))
      return;
    std::string reason = array.obstacle.str();
    if (reason.empty())
      reason = loop ? nest.obstacleAround(*loop) : "it is in no loop";
    if (reason.empty() &&
        llvm::any_of(access.subscripts, [&](const Form &subscript) {
          return llvm::any_of(subscript.terms(), [&](Form::Term term) {
            const VariableInfo &info = nest.variables[term.first];
            return !info.loop && info.position >= loop->position;
          });
        }))
      reason = "a subscript is not linear, and all that it may reach does not "
               "fit or is not worth moving";
    if (reason.empty())
      reason = "it does not fit beside the others, or is not worth moving";
    if (said.emplace(access.array, reason).second)
      emitRemark(node.op->getLoc())
          << "this " << (access.isWrite ? "store to " : "load from ")
          << array.type << " stays in slow memory: " << reason;
  }

  const Nest &nest;
  llvm::BitVector isStaged;
  std::set<std::pair<unsigned, std::string>> said;
};
} // namespace

void staging::remarkOnSlowAccesses(const Nest &nest, const Decision &decision) {
  SlowRemarks(nest, decision).emit();
}
