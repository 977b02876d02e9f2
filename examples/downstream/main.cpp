// `acme-compile IN OUT`: Berth's pipeline under Acme's policy, and then Acme's
// own lowering.

#include "Acme.h"
#include "berth/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

/// Acme's chip wants buffers on 128-byte lines, from an allocator of its own.
static berth::Policy acmePolicy() {
  berth::Policy policy;
  policy.everywhere.alignment = 128;
  policy.everywhere.allocate = berth::allocateByCalling("acme_alloc");
  policy.everywhere.free = berth::freeByCalling("acme_free");
  return policy;
}

/// It makes no buffer, so the plan still holds.
static void lowerToLoop(acme::ReverseOp op) {
  Value from = op.from().get(), to = op.to().get();
  int64_t length = cast<MemRefType>(to.getType()).getDimSize(0);
  op.getContext()->loadDialect<affine::AffineDialect>();
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  auto loop = affine::AffineForOp::create(builder, 0, length);
  builder.setInsertionPointToStart(loop.getBody());
  Value index = loop.getInductionVar();
  auto mirror = AffineMap::get(1, 0, length - 1 - builder.getAffineDimExpr(0));
  Value element = affine::AffineLoadOp::create(builder, from, mirror, index);
  affine::AffineStoreOp::create(builder, element, to, index);
  op.erase();
}

int main(int argc, char **argv) {
  if (argc != 3) {
    llvm::errs() << "usage: acme-compile IN OUT\n";
    return 2;
  }
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  berth::registerDialects(registry);
  registry.insert<acme::AcmeDialect>();
  MLIRContext context(registry);

  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler handler(sources, &context);
  auto module = parseSourceFile<ModuleOp>(argv[1], sources, &context);
  if (!module)
    return 1;

  berth::CompileOptions options;
  options.policy = acmePolicy();
  PassManager passes(&context);
  berth::buildCompilePipeline(passes, options);
  if (failed(passes.run(*module)))
    return 1;
  module->walk(lowerToLoop);

  llvm::Error error = llvm::writeToOutput(argv[2], [&](raw_ostream &out) {
    out << *module << "\n";
    return llvm::Error::success();
  });
  if (!error)
    return 0;
  llvm::logAllUnhandledErrors(std::move(error), llvm::errs(), "error: ");
  return 1;
}
