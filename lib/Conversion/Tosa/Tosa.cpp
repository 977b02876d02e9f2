// Lowers TOSA in two steps. The first takes the ops in order: it infers the
// types of each, folds it where that is exact, and lowers it if upstream would
// get it wrong. Upstream's patterns then lower the rest, with folding off.

#include "Conversion/Tosa/Tosa.h"

#include "Conversion/Tosa/Steps.h"
#include "mlir/Conversion/TosaToArith/TosaToArith.h"
#include "mlir/Conversion/TosaToLinalg/TosaToLinalg.h"
#include "mlir/Conversion/TosaToMLProgram/TosaToMLProgram.h"
#include "mlir/Conversion/TosaToSCF/TosaToSCF.h"
#include "mlir/Conversion/TosaToTensor/TosaToTensor.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;
using namespace berth;

static bool isTosa(Operation *op) {
  return isa_and_nonnull<tosa::TosaDialect>(op->getDialect());
}

static SmallVector<Operation *> tosaOpsIn(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isTosa(op))
      ops.push_back(op);
  });
  return ops;
}

static InFlightDiagnostic refuse(Operation *op) {
  return emitError(op->getLoc()) << "cannot lower '" << op->getName() << "': ";
}

/// Reports what neither lowering can work with.
static LogicalResult checkOperands(Operation *op) {
  if (isa<tosa::CustomOp>(op))
    return refuse(op) << "only its author knows what it computes; replace it "
                         "by other ops, or by a call";
  for (Value operand : op->getOperands()) {
    if (isa<UnrankedTensorType>(operand.getType()))
      return refuse(op) << "an operand has no rank; give it a ranked type";
    if (isa<tosa::shapeType>(operand.getType()) && !denseConstant(operand))
      return refuse(op) << "it takes a shape that cannot be computed before "
                           "the program runs; give static sizes";
  }
  for (TypeRange types :
       {TypeRange(op->getOperands()), TypeRange(op->getResults())})
    for (Type type : types)
      if (isa<TensorType>(type) && !getElementTypeOrSelf(type).isIntOrFloat())
        return refuse(op) << "MLIR 22 has no lowering for elements of type "
                          << getElementTypeOrSelf(type);
  if (auto tile = dyn_cast<tosa::TileOp>(op)) {
    TensorType type = tile.getType();
    for (auto [i, multiple] : llvm::enumerate(
             denseConstant(tile.getMultiples()).getValues<int64_t>()))
      if (multiple < 0 && (!type.hasRank() || type.isDynamicDim(i)))
        return refuse(op) << "nothing says how often to repeat axis " << i;
  }
  return success();
}

namespace {
/// The first step: infers, folds and lowers one op after another.
class Preparation : public RewriterBase::Listener {
public:
  explicit Preparation(MLIRContext *context)
      : decompositions(getDecompositions(context)) {}

  /// Visits `op`, and then the TOSA ops that replace it.
  LogicalResult visit(Operation *op) {
    if (isOpTriviallyDead(op))
      return success();
    // The verifier has checked nothing that depends on a rank it did not know.
    bool lackedRank =
        llvm::any_of(op->getOperandTypes(), llvm::IsaPred<UnrankedTensorType>);
    skipCastsOfOperands(op);
    shapes.visit(op);
    if (op->hasTrait<OpTrait::tosa::TosaShapeOperator>())
      return success();
    if (failed(checkOperands(op)) || (lackedRank && failed(verify(op))))
      return failure();
    rewrite(op);
    for (Operation *next : std::exchange(created, {}))
      if (failed(visit(next)))
        return failure();
    return success();
  }

private:
  static RewritePatternSet getDecompositions(MLIRContext *context) {
    RewritePatternSet patterns(context);
    tosa::populateTosaDecomposeTransposeConv(context, patterns);
    return patterns;
  }

  void rewrite(Operation *op) {
    TosaWriter writer(op->getLoc(), op, this);
    inferResultTypes(writer, op);
    for (auto step : {foldExactly, lowerConvolution, lowerReduction,
                      lowerSampling, lowerElementwise}) {
      if (Value value = step(writer, op)) {
        Value result = op->getResult(0);
        result.replaceAllUsesWith(writer.castTo(value, result.getType()));
        return op->erase();
      }
    }
    if (isa<tosa::TransposeConv2DOp>(op)) {
      PatternRewriter rewriter(op->getContext());
      rewriter.setListener(this);
      PatternApplicator applicator(decompositions);
      applicator.applyDefaultCostModel();
      (void)applicator.matchAndRewrite(op, rewriter);
    }
  }

  void notifyOperationInserted(Operation *op, OpBuilder::InsertPoint) override {
    if (isTosa(op))
      created.push_back(op);
  }

  FrozenRewritePatternSet decompositions;
  ShapeValues shapes;
  SmallVector<Operation *> created;
};
} // namespace

/// Runs upstream's patterns, as the second step. What has no pattern stays.
static LogicalResult applyUpstreamPatterns(ModuleOp module) {
  // Unsigned types stay: the ops that are left on them only move elements, or
  // cast each one.
  TypeConverter converter;
  converter.addConversion([](Type type) { return type; });
  auto cast = [](OpBuilder &builder, TensorType type, ValueRange values,
                 Location location) -> Value {
    return tensor::CastOp::create(builder, location, type, values[0]);
  };
  converter.addSourceMaterialization(cast);
  converter.addTargetMaterialization(cast);

  RewritePatternSet patterns(module.getContext());
  tosa::populateTosaToMLProgramConversionPatterns(&patterns);
  tosa::populateTosaToSCFConversionPatterns(&patterns);
  tosa::populateTosaToLinalgNamedConversionPatterns(converter, &patterns, {});
  tosa::populateTosaToLinalgConversionPatterns(converter, &patterns);
  tosa::populateTosaToArithConversionPatterns(&patterns);
  tosa::populateTosaRescaleToArithConversionPatterns(&patterns);
  tosa::populateTosaToTensorConversionPatterns(converter, &patterns);

  ConversionTarget target(*module.getContext());
  target.markUnknownOpDynamicallyLegal([](Operation *op) {
    return isTosa(op) ? std::nullopt : std::optional(true);
  });
  target.addLegalOp<tosa::ConstShapeOp>();
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::Never;
  return applyPartialConversion(module, target, std::move(patterns), config);
}

/// Erases the TOSA ops, and the casts between them, that nothing uses.
static void eraseUnused(ModuleOp module) {
  module.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if ((isTosa(op) || isa<tensor::CastOp>(op)) && isOpTriviallyDead(op))
      op->erase();
  });
}

LogicalResult berth::lowerTosa(ModuleOp module) {
  if (failed(expandQuantizingCasts(module)))
    return failure();
  useStorageTypes(module);
  if (tosaOpsIn(module).empty())
    return success();
  foldTosaParameters(module);
  if (failed(lowerTosaControlFlow(module)))
    return failure();
  eraseUnused(module);
  Preparation preparation(module.getContext());
  for (Operation *op : tosaOpsIn(module))
    if (failed(preparation.visit(op)))
      return failure();
  eraseUnused(module);
  if (failed(applyUpstreamPatterns(module)))
    return failure();
  eraseUnused(module);
  for (Operation *op : tosaOpsIn(module))
    if (!op->hasTrait<OpTrait::tosa::TosaShapeOperator>())
      return refuse(op) << "MLIR 22 has no lowering for it with the types "
                        << FunctionType::get(op->getContext(),
                                             op->getOperandTypes(),
                                             op->getResultTypes())
                        << "; express it by other ops";
  return success();
}

void berth::getTosaLoweringDialects(DialectRegistry &registry) {
  registry.insert<affine::AffineDialect, arith::ArithDialect,
                  index::IndexDialect, linalg::LinalgDialect, math::MathDialect,
                  ml_program::MLProgramDialect, scf::SCFDialect,
                  tensor::TensorDialect>();
}
