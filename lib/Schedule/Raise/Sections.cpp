#include "Schedule/Raise/Sections.h"

#include "Analysis/Access.h"
#include "Analysis/Sizes/ByteSize.h"
#include "Schedule/Graph/Costs.h"
#include "Schedule/Raise/Contents.h"
#include "Schedule/Raise/Describe.h"
#include "Schedule/Raise/Folding.h"
#include "Schedule/Raise/Occupancy.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

/// Each write looks at every piece of its buffer.
constexpr size_t maxPieces = 256;

namespace {
class Lifter {
public:
  explicit Lifter(const Occupancy &occupancy) : occupancy(occupancy) {
    graph.alignment = occupancy.alignment;
  }

  /// Adds the op, unless the invariant would break.
  bool add(Description op) {
    if (!fits(op) ||
        foldsIf(op, [&](Value root) { return derived.contains(root); }))
      return false;
    Node &node = op.node;
    noteConstants(op);
    takesSplats = (!node.named || node.isElementwise()) &&
                  !foldsIf(op, [&](Value root) { return bool(splatOf(root)); });
    section.time += timeOf(node);
    section.ops.push_back(node.origin);
    for (Read &read : node.reads)
      if (read.tensor != none)
        static_cast<Use &>(read) =
            this->read(op.roots[read.tensor], read, node);
    for (Use &output : node.outputs)
      output = contentsOf(op.roots[output.tensor]).write(node, output);
    graph.nodes.push_back(std::move(node));
    return true;
  }

  void addFree(Operation *op) { section.frees.push_back(op); }

  void finish(Survey &survey, BitVector &covered) {
    if (section.ops.empty())
      return;
    Point first = pointOf(section.ops.front());
    Point last = occupancy.flow.pointsOf(section.ops.back()).last;
    section.outside = occupancy.loads[first];
    auto outlives = [&](Value root) {
      const PointSet *life = occupancy.lifeOf(root);
      if (life && life->contains(first))
        section.outside -= occupancy.bytesOf(root);
      return !life || life->contains(last + 1);
    };
    for (auto [root, tensor] : given)
      if (isMemRef(root))
        graph.tensors[tensor].outlives = outlives(root);
    for (auto &[root, contents] : written) {
      if (!outlives(root))
        continue;
      Tensor &tensor = graph.tensors[contents->whole()];
      tensor.role = Tensor::Role::Output;
      tensor.value = root;
      tensor.outlives = true;
      if (!occupancy.lifeOf(root))
        tensor.elementBytes = 0;
    }
    for (Point point = first; point <= last; ++point)
      section.peak =
          std::max(section.peak, occupancy.loads[point] - section.outside);
    covered.set(first, last + 1);
    survey.sections.push_back(std::move(section));
  }

private:
  Point pointOf(Operation *op) const {
    return occupancy.flow.pointsOf(op).first;
  }

  /// Whether what is in `root` before `op` may matter.
  bool holdsData(Value root, Operation *op) const {
    const PointSet *life = occupancy.lifeOf(root);
    return !life || life->contains(pointOf(op) - 1);
  }

  bool mayWrite(const Description &op, const Use &output) const {
    Value root = op.roots[output.tensor];
    auto type = dyn_cast<MemRefType>(root.getType());
    if (!type || !memref::isStaticShapeAndContiguousRowMajor(type))
      return false;
    const Node &node = op.node;
    std::optional<Box> box =
        Contents::boxOf(output, node.extents, type.getShape());
    Reach reach = occupancy.reachOf(root);
    const auto *found = written.find(root);
    bool scatters =
        found != written.end() && found->second->isFilled() && node.isCopy();
    if ((!box && !scatters) ||
        (found != written.end() ? found->second->countPieces() > maxPieces
                                : readMemory.mayOverlap(reach) ||
                                      writtenMemory.mayOverlap(reach) ||
                                      (box->size != type.getShape() &&
                                       holdsData(root, node.origin))))
      return false;

    auto clashes = [&](const Use &use) {
      return use.tensor != none && isMemRef(op.roots[use.tensor]) &&
             (use.tensor == output.tensor ||
              reach.mayOverlap(occupancy.reachOf(op.roots[use.tensor])));
    };
    auto isUpdate = [&](const Read &read) {
      return Use(read) == output && found != written.end() &&
             (read.kind == Read::Kind::Start ||
              (read.kind == Read::Kind::Operand && node.isElementwise()));
    };
    return llvm::count_if(node.outputs, clashes) == 1 &&
           llvm::all_of(node.reads, [&](const Read &read) {
             return !clashes(read) || isUpdate(read);
           });
  }

  /// Whether the op could give other bits if it saw the values in these
  /// buffers.
  static bool foldsIf(const Description &op, function_ref<bool(Value)> isSeen) {
    if (op.node.stages.empty())
      return false;
    const Stage &stage = op.node.stages.front();
    auto count = [&](bool seesBuffers) {
      return countFoldable(*stage.body, [&](unsigned argument) {
        Source source = stage.arguments[argument];
        if (source.kind != Source::Kind::Read)
          return false;
        Value root = op.roots[op.node.reads[source.index].tensor];
        return isMemRef(root) ? seesBuffers && isSeen(root)
                              : matchPattern(root, m_Constant());
      });
    };
    return count(true) > count(false);
  }

  void noteConstants(const Description &op) {
    bool isDerived = llvm::all_of(op.node.reads, [&](const Read &read) {
      Value root = read.tensor == none ? Value() : op.roots[read.tensor];
      return root && (isMemRef(root)
                          ? derived.contains(root) || occupancy.constantIn(root)
                          : matchPattern(root, m_Constant()));
    });
    for (const Use &output : op.node.outputs) {
      Value root = op.roots[output.tensor];
      if (isDerived)
        derived.insert(root);
      else
        derived.erase(root);
    }
  }

  bool fits(const Description &op) const {
    for (const Read &read : op.node.reads) {
      Value root = read.tensor == none ? Value() : op.roots[read.tensor];
      if (root && isMemRef(root) && !written.contains(root) &&
          writtenMemory.mayOverlap(occupancy.reachOf(root)))
        return false;
    }
    return llvm::all_of(op.node.outputs, [&](const Use &output) {
      return mayWrite(op, output);
    });
  }

  Tensor tensorLike(Value root, Tensor::Role role) const {
    auto type = cast<MemRefType>(root.getType());
    Tensor tensor(role, type.getElementType(), root.getLoc());
    tensor.shape.assign(type.getShape().begin(), type.getShape().end());
    if (tensor.isTemporary() || occupancy.lifeOf(root))
      tensor.elementBytes =
          elementLayout(tensor.element, occupancy.layout)->stride;
    return tensor;
  }

  Contents &contentsOf(Value root) {
    std::unique_ptr<Contents> &contents = written[root];
    if (!contents) {
      contents = std::make_unique<Contents>(
          graph, tensorLike(root, Tensor::Role::Temporary));
      writtenMemory.add(occupancy.reachOf(root));
    }
    return *contents;
  }

  /// The value of each element, if `root` is a constant with only one.
  TypedAttr splatOf(Value root) const {
    auto splat =
        dyn_cast_if_present<SplatElementsAttr>(occupancy.constantIn(root));
    Type element = getElementTypeOrSelf(root);
    return splat && splat.getElementType() == element &&
                   element.isSignlessIntOrIndexOrFloat()
               ? cast<TypedAttr>(splat.getSplatValue<Attribute>())
               : nullptr;
  }

  int scalar(TypedAttr constant, Location location) {
    auto [found, isNew] = constants.try_emplace(constant);
    if (isNew) {
      Tensor tensor(Tensor::Role::Scalar, constant.getType(), location);
      tensor.constant = constant;
      found->second = graph.add(std::move(tensor));
    }
    return found->second;
  }

  Use read(Value root, const Read &read, const Node &node) {
    bool gathers = read.kind == Read::Kind::Gather;
    if (auto *found = written.find(root); found != written.end())
      return gathers ? Use{read, found->second->whole()}
                     : found->second->read(read, node.extents);

    TypedAttr constant;
    if (!isMemRef(root))
      matchPattern(root, m_Constant(&constant));
    else if (!gathers && takesSplats)
      constant = splatOf(root);
    if (constant && constant.getType().isSignlessIntOrIndexOrFloat() &&
        constant.getType() == getElementTypeOrSelf(root))
      return {{0, Shape(node.extents.size())}, scalar(constant, root.getLoc())};

    auto [found, isNew] = given.try_emplace(root);
    if (isNew) {
      Tensor tensor = isMemRef(root) ? tensorLike(root, Tensor::Role::Input)
                                     : Tensor(Tensor::Role::Scalar,
                                              root.getType(), root.getLoc());
      tensor.value = root;
      found->second = graph.add(std::move(tensor));
      if (isMemRef(root))
        readMemory.add(occupancy.reachOf(root));
    }
    return {read, found->second};
  }

  const Occupancy &occupancy;
  Section section;
  Graph &graph = section.graph;
  llvm::MapVector<Value, std::unique_ptr<Contents>> written;
  llvm::MapVector<Value, int> given;
  DenseMap<Attribute, int> constants;
  Reach readMemory, writtenMemory;
  /// The buffers that were last written from constants alone.
  DenseSet<Value> derived;
  /// Whether the op at hand may take a splat as a scalar.
  bool takesSplats = false;
};
} // namespace

/// Whether the ops before `op` may as well run after it.
static bool isTransparent(Operation *op) {
  return isa<memref::AllocOp, memref::AllocaOp, cf::AssertOp>(op) ||
         (!op->getNumRegions() && !endsBlock(op) && isMemoryEffectFree(op));
}

Survey schedule::findSections(const FunctionModel &model,
                              const Policy &policy) {
  Occupancy occupancy(model, policy);
  Survey survey;
  BitVector covered(occupancy.loads.size());
  std::optional<Lifter> lifter(occupancy);
  auto cut = [&] {
    lifter->finish(survey, covered);
    lifter.emplace(occupancy);
  };
  for (Operation *op : occupancy.flow.ops()) {
    if (occupancy.isHuge || occupancy.flow.unorderedParentOf(op) ||
        model.pointsTo->usesSharedMemory())
      continue;
    if (std::optional<Description> found = describe(op, occupancy.layout)) {
      if (!lifter->add(*found)) {
        cut();
        lifter->add(std::move(*found));
      }
    } else if (isa<memref::DeallocOp>(op)) {
      lifter->addFree(op);
    } else if (!isTransparent(op)) {
      cut();
    }
  }
  cut();
  for (auto [point, load] : llvm::enumerate(occupancy.loads))
    if (!covered.test(point))
      survey.floor = std::max(survey.floor, load);
  return survey;
}

bool schedule::isOneSection(const FunctionModel &model) {
  FunctionOpInterface function = model.function;
  DataLayout layout = DataLayout::closest(function);
  return function.getFunctionBody().hasOneBlock() &&
         llvm::all_of(
             function.front().without_terminator(), [&](Operation &op) {
               return isTransparent(&op) || isa<memref::DeallocOp>(op) ||
                      describe(&op, layout);
             });
}
