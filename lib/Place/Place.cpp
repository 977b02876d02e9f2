#include "Place/Place.h"

#include "Place/Decision.h"

using namespace mlir;
using namespace berth;

static void remarkOnUnmanaged(const Facts &facts, const Decision &decision) {
  for (auto [origin, fate] :
       llvm::zip(facts.aliases.origins(), decision.fates)) {
    if (fate.kind != Fate::Kind::Unmanaged)
      continue;
    InFlightDiagnostic remark = emitRemark(origin.value.getLoc())
                                << "Berth does not free this "
                                << origin.value.getType() << ": "
                                << fate.reason;
    if (fate.cause)
      remark.attachNote(fate.cause->getLoc())
          << "because of this '" << fate.cause->getName() << "'";
  }
}

FailureOr<Plan> berth::place(ModuleOp module, const PlaceOptions &options) {
  if (failed(unplan(module, options.policy)))
    return failure();
  Program program(module);
  Plan plan;
  for (const FunctionModel &model : program.functions()) {
    Facts facts(model);
    Decision decision;
    decideFates(facts, options, decision);
    if (failed(layOut(facts, options, decision)))
      return failure();
    remarkOnUnmanaged(facts, decision);
    rewrite(facts, decision, options.policy);
    plan.functions.push_back(std::move(decision.plan));
  }
  return plan;
}
