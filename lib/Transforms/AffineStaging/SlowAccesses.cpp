#include "Transforms/AffineStaging/SlowAccesses.h"

#include "Builders/MemRefTypes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace mlir;
using namespace berth;
using namespace berth::staging;

/// Whether `barrier` itself may load or store elements of a memref.
static bool mayAccessArrays(Operation *barrier) {
  if (isa<CallOpInterface, memref::DeallocOp>(barrier))
    return false;
  auto stopAtMemRef = [](Operation *op) {
    return llvm::any_of(op->getOperandTypes(), llvm::IsaPred<BaseMemRefType>)
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return barrier->walk(stopAtMemRef).wasInterrupted();
}

/// Why `access` is not staged. `loop` is the innermost one around it, or null.
static std::string reasonNotStaged(const NestModel &model,
                                   const ArrayAccess &access,
                                   const NestNode *loop) {
  if (StringRef own = model.arrays[access.array].obstacle; !own.empty())
    return own.str();
  if (!loop)
    return "it is in no loop";
  if (std::string inLoop = model.obstacleAround(*loop); !inLoop.empty())
    return inLoop;
  for (const NestExpr &subscript : access.subscripts)
    if (model.usesSymbolFrom(subscript, loop->point))
      return "a subscript is not linear, and all that it may reach does not "
             "fit or is not worth moving";
  return "it does not fit beside the others, or is not worth moving";
}

namespace {
class SlowAccessFinder {
public:
  SlowAccessFinder(const NestModel &model, std::vector<SlowAccess> &found)
      : model(model), isStaged(model.accesses.size()), found(found) {}

  void markStaged(const StagingDecision &decision) {
    for (const StagingLevel &level : decision.levels)
      for (const StagingBuffer &buffer : level.buffers)
        for (unsigned access : buffer.accesses)
          isStaged.set(access);
    for (const auto &inner : decision.inner)
      markStaged(*inner);
  }

  void visitBlock(ArrayRef<NestNode> nodes, const NestNode *loop) {
    for (const NestNode &node : nodes) {
      for (const std::vector<NestNode> &block : node.blocks)
        visitBlock(block, node.loop ? &node : loop);
      if (node.barrier == node.op && mayAccessArrays(node.op))
        found.push_back(
            {node.op->getLoc(),
             llvm::formatv("this '{0}' stays in slow memory: only loads and "
                           "stores in 'for' and 'if' are staged",
                           node.op->getName())});
      if (node.blocks.empty() && !node.barrier && !isStaged[node.firstAccess])
        addAccess(model.accesses[node.firstAccess], loop);
    }
  }

private:
  void addAccess(const ArrayAccess &access, const NestNode *loop) {
    MemRefType type = model.arrays[access.array].type;
    if (type.getMemorySpace() == scratchpadSpace(type.getContext()))
      return;
    std::string reason = reasonNotStaged(model, access, loop);
    if (listed.emplace(access.array, reason).second)
      found.push_back({access.op->getLoc(),
                       llvm::formatv("this {0} '{1}' stays in slow memory: {2}",
                                     access.isWrite ? "store to" : "load from",
                                     type, reason)});
  }

  const NestModel &model;
  llvm::BitVector isStaged;
  /// The arrays and reasons that have an entry.
  std::set<std::pair<unsigned, std::string>> listed;
  std::vector<SlowAccess> &found;
};
} // namespace

std::vector<SlowAccess>
staging::findSlowAccesses(const NestModel &model,
                          const StagingDecision &decision) {
  std::vector<SlowAccess> found;
  SlowAccessFinder finder(model, found);
  finder.markStaged(decision);
  finder.visitBlock(model.nodes, /*loop=*/nullptr);
  return found;
}
