#include "Transforms/Boundary/InputLimits.h"

#include "Analysis/Sizes/ByteSize.h"

using namespace mlir;
using namespace berth;

namespace {
class Checker {
public:
  explicit Checker(const InputLimits &limits) : limits(limits) {}

  /// Of the op itself, and not of those within it.
  LogicalResult check(Operation *op) {
    user = op;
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
  struct Measure {
    int64_t parts = 1;
    unsigned depth = 0;
  };

  InFlightDiagnostic refuse() {
    hasFailed = true;
    return emitError(user->getLoc());
  }

  /// Says whether it is worth looking into.
  static bool visit(Attribute attribute) {
    return isa<ArrayAttr, DictionaryAttr, TypeAttr>(attribute);
  }
  bool visit(Type type) {
    auto shaped = dyn_cast<ShapedType>(type);
    if (!shaped || !shaped.hasRank())
      return isa<TupleType, FunctionType>(type);
    auto memref = dyn_cast<MemRefType>(type);
    if (shaped.getRank() > limits.rank)
      refuse() << "a rank of " << shaped.getRank() << " passes the limit of "
               << limits.rank;
    // With another layout, elements may share their bytes.
    else if ((memref ? memref.getLayout().isIdentity()
                     : !isa<RankedTensorType>(type) ||
                           !cast<RankedTensorType>(type).getEncoding()) &&
             denseBytes(shaped, layout) == maxBytes)
      refuse() << type << " passes the limit of 2^60 bytes";
    return true;
  }

  template <typename Part>
  Measure measure(Part part, unsigned above) {
    if (hasFailed || !part)
      return {};
    auto known = measures.find(part.getAsOpaquePointer());
    Measure whole = known == measures.end() ? Measure() : known->second;
    if (known == measures.end() && above <= limits.depth && visit(part)) {
      auto add = [&](auto inner) {
        Measure measured = measure(inner, above + 1);
        whole.parts += measured.parts;
        whole.depth = std::max(whole.depth, measured.depth + 1);
      };
      part.walkImmediateSubElements(add, add);
      measures[part.getAsOpaquePointer()] = whole;
    }
    if (hasFailed)
      return {};
    if (above + whole.depth > limits.depth)
      refuse() << "an attribute or type of this op passes the limit of "
               << limits.depth << " levels of nesting";
    else if (whole.parts > limits.parts)
      refuse() << "an attribute or type of this op passes the limit of "
               << limits.parts << " parts, with its aliases written out";
    return whole;
  }

  const InputLimits &limits;
  DataLayout layout;
  DenseMap<const void *, Measure> measures;
  Operation *user = nullptr;
  bool hasFailed = false;
};
} // namespace

LogicalResult berth::checkLimits(Operation *root, const InputLimits &limits) {
  Checker checker(limits);
  int64_t count = 0;
  // MLIR's own walk is recursive.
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
