#include "Transforms/Boundary/InputLimits.h"

#include "Analysis/Sizes/ByteSize.h"

using namespace mlir;
using namespace berth;

/// Whether each element of `type` has bytes of its own. With a layout or an
/// encoding, elements may share theirs.
static bool isStoredDensely(ShapedType type) {
  if (auto memref = dyn_cast<MemRefType>(type))
    return memref.getLayout().isIdentity();
  auto tensor = dyn_cast<RankedTensorType>(type);
  return !tensor || !tensor.getEncoding();
}

namespace {
class InputLimitChecker {
public:
  explicit InputLimitChecker(const InputLimits &limits) : limits(limits) {}

  /// Checks the attributes and types of `op`, but not the ops within it.
  LogicalResult check(Operation *op) {
    currentOp = op;
    // An attribute that is a property is not in this dictionary.
    NamedAttrList attributes(op->getRawDictionaryAttrs());
    if (op->getPropertiesStorageSize())
      op->getName().populateInherentAttrs(op, attributes);
    for (NamedAttribute attribute : attributes)
      measure(attribute.getValue(), 0);
    for (Type type : op->getResultTypes())
      measure(type, 0);
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (Type type : block.getArgumentTypes())
          measure(type, 0);
    return failure(hasFailed);
  }

private:
  /// The size of an attribute or a type, with its aliases written out.
  struct NestingMeasure {
    int64_t parts = 1;
    unsigned depth = 0;
  };

  InFlightDiagnostic refuse() {
    hasFailed = true;
    return emitError(currentOp->getLoc());
  }

  /// These two return whether the sub-elements are to be measured too.
  static bool checkOwnLimits(Attribute attribute) {
    return isa<ArrayAttr, DictionaryAttr, TypeAttr>(attribute);
  }
  bool checkOwnLimits(Type type) {
    auto shaped = dyn_cast<ShapedType>(type);
    if (!shaped || !shaped.hasRank())
      return isa<TupleType, FunctionType>(type);
    if (shaped.getRank() > limits.rank)
      refuse() << "a rank of " << shaped.getRank() << " passes the limit of "
               << limits.rank;
    else if (isStoredDensely(shaped) && denseBytes(shaped, layout) == maxBytes)
      refuse() << type << " passes the limit of 2^60 bytes";
    return true;
  }

  template <typename AttrOrType>
  NestingMeasure measure(AttrOrType element, unsigned outerDepth) {
    if (hasFailed || !element)
      return {};
    auto known = measures.find(element.getAsOpaquePointer());
    NestingMeasure whole =
        known == measures.end() ? NestingMeasure() : known->second;
    if (known == measures.end() && outerDepth <= limits.depth &&
        checkOwnLimits(element)) {
      auto add = [&](auto inner) {
        NestingMeasure measured = measure(inner, outerDepth + 1);
        whole.parts += measured.parts;
        whole.depth = std::max(whole.depth, measured.depth + 1);
      };
      element.walkImmediateSubElements(add, add);
      measures[element.getAsOpaquePointer()] = whole;
    }
    if (hasFailed)
      return {};
    if (outerDepth + whole.depth > limits.depth)
      refuse() << "an attribute or type of this op passes the limit of "
               << limits.depth << " levels of nesting";
    else if (whole.parts > limits.parts)
      refuse() << "an attribute or type of this op passes the limit of "
               << limits.parts << " parts, with its aliases written out";
    return whole;
  }

  const InputLimits &limits;
  DataLayout layout;
  DenseMap<const void *, NestingMeasure> measures;
  Operation *currentOp = nullptr;
  bool hasFailed = false;
};
} // namespace

LogicalResult berth::checkLimits(Operation *root, const InputLimits &limits) {
  InputLimitChecker checker(limits);
  int64_t count = 0;
  // MLIR's own walk is recursive, and could run out of stack.
  SmallVector<std::pair<Operation *, unsigned>> work = {{root, 0}};
  while (!work.empty()) {
    auto [op, depth] = work.pop_back_val();
    if (depth > limits.depth)
      return emitError(op->getLoc())
             << "this op passes the limit of " << limits.depth
             << " nested regions; move the inner ones into functions";
    if (++count > limits.ops)
      return emitError(op->getLoc())
             << "with this op, the program passes the limit of " << limits.ops
             << " ops; compile it in parts";
    if (failed(checker.check(op)))
      return failure();
    for (Region &region : llvm::reverse(op->getRegions()))
      for (Block &block : llvm::reverse(region))
        for (Operation &inner : llvm::reverse(block))
          work.emplace_back(&inner, depth + 1);
  }
  return success();
}
