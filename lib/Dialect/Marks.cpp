// The rules that each mark must follow, and the dialect's checks of them.

#include "Dialect/Marks.h"

#include "berth/Dialect.h"

using namespace mlir;
using namespace berth;

namespace {
enum class MarkValue { None, Integer, OptionalInteger, String, Type, Word };

/// Sets of `MarkSite::Kind`.
constexpr unsigned bitOf(MarkSite::Kind kind) { return 1U << unsigned(kind); }
constexpr unsigned onOp = bitOf(MarkSite::Kind::Op),
                   onArgument = bitOf(MarkSite::Kind::Argument),
                   onResult = bitOf(MarkSite::Kind::Result);

/// Whether a mark shows that its program is planned.
enum class MarkStage { Any, Planned };

struct MarkRule {
  template <typename Kind>
  constexpr MarkRule(const Kind &mark, unsigned sites,
                     MarkStage stage = MarkStage::Any)
      : name(mark.name), sites(sites), stage(stage) {
    describe(mark);
  }

  StringLiteral name;
  unsigned sites;
  MarkStage stage;
  MarkValue value = MarkValue::None;
  ArrayRef<StringLiteral> words;

private:
  constexpr void describe(const UnitMark &) {}
  constexpr void describe(const IntegerMark &) { value = MarkValue::Integer; }
  constexpr void describe(const OptionalIntegerMark &) {
    value = MarkValue::OptionalInteger;
  }
  constexpr void describe(const StringMark &) { value = MarkValue::String; }
  constexpr void describe(const TypeMark &) { value = MarkValue::Type; }
  template <typename Enum>
  constexpr void describe(const EnumMark<Enum> &mark) {
    value = MarkValue::Word;
    words = mark.words;
  }
};

constexpr MarkRule markRules[] = {
    {marks::arena, onOp | onArgument, MarkStage::Planned},
    {marks::buffer, onOp, MarkStage::Planned},
    {marks::alignment, onOp | onArgument, MarkStage::Planned},
    {marks::unmanaged, onOp, MarkStage::Planned},
    {marks::free, onOp, MarkStage::Planned},
    {marks::check, onOp, MarkStage::Planned},
    {marks::frame, onOp, MarkStage::Planned},
    {marks::result, onOp | onArgument, MarkStage::Planned},
    {marks::workspaceSize, onOp, MarkStage::Planned},
    {marks::slot, onOp, MarkStage::Planned},
    {marks::instance, onOp, MarkStage::Planned},
    {marks::allocator, onOp, MarkStage::Planned},
    {marks::stackScope, onOp},
    {marks::lent, onResult},
    {marks::donated, onArgument},
    {marks::tensor, onArgument},
    {marks::io, onOp},
    {marks::input, onArgument},
    {marks::output, onArgument},
    {marks::compare, onOp},
    {marks::lifetimeEnd, onOp},
    {marks::counted, onOp},
    {marks::consumed, onArgument},
    {marks::immutable, onArgument},
    {marks::sequencesPrepared, onOp},
    {marks::tapesPrepared, onOp},
    {marks::sequence, onOp},
    {marks::tape, onOp},
    {marks::checkpoints, onOp},
    {marks::forwardSteps, onOp},
    {marks::internal, onOp},
    {marks::table, onArgument | onResult},
};
} // namespace

/// Returns null if `name` is not that of a mark.
static const MarkRule *findMarkRule(StringRef name) {
  const auto *rule = llvm::find_if(
      markRules, [&](const MarkRule &rule) { return rule.name == name; });
  return rule == std::end(markRules) ? nullptr : rule;
}

/// Returns what the mark needs, if `value` is not that.
static std::optional<std::string> findLack(const MarkRule &rule,
                                           Attribute value) {
  auto integer = dyn_cast<IntegerAttr>(value);
  bool isInteger = integer && integer.getValue().isSignedIntN(64);
  auto string = dyn_cast<StringAttr>(value);
  auto unless = [](bool holds, const Twine &need) {
    return holds ? std::nullopt : std::optional(need.str());
  };
  switch (rule.value) {
  case MarkValue::None:
    return unless(isa<UnitAttr>(value), "no value");
  case MarkValue::Integer:
    return unless(isInteger, "an integer");
  case MarkValue::OptionalInteger:
    return unless(isInteger || isa<UnitAttr>(value), "an integer or no value");
  case MarkValue::String:
    return unless(bool(string), "a string");
  case MarkValue::Type:
    return unless(isa<TypeAttr>(value), "a type");
  case MarkValue::Word:
    if (string && llvm::is_contained(rule.words, string.getValue()))
      return std::nullopt;
    return "one of \"" + llvm::join(rule.words, "\", \"") + "\"";
  }
  llvm_unreachable("every kind of value is handled");
}

static LogicalResult verifyMark(Operation *op, MarkSite::Kind site,
                                NamedAttribute mark) {
  auto error = [&] {
    return emitError(op->getLoc()) << "'" << mark.getName().getValue() << "' ";
  };
  const MarkRule *rule = findMarkRule(mark.getName());
  if (!rule)
    return error() << "is not one of Berth's marks";
  if (!(rule->sites & bitOf(site))) {
    constexpr StringLiteral siteNames[] = {"an op", "a function's argument",
                                           "a function's result"};
    SmallVector<StringRef> allowed;
    for (auto [kind, name] : llvm::enumerate(siteNames))
      if (rule->sites & bitOf(MarkSite::Kind(kind)))
        allowed.push_back(name);
    return error() << "belongs on " << llvm::join(allowed, " or ")
                   << ", not on " << siteNames[size_t(site)];
  }
  if (std::optional<std::string> need = findLack(*rule, mark.getValue()))
    return error() << "takes " << *need << ", but has " << mark.getValue();
  return success();
}

LogicalResult BerthDialect::verifyOperationAttribute(Operation *op,
                                                     NamedAttribute mark) {
  return verifyMark(op, MarkSite::Kind::Op, mark);
}

LogicalResult BerthDialect::verifyRegionArgAttribute(Operation *op, unsigned,
                                                     unsigned,
                                                     NamedAttribute mark) {
  return verifyMark(op, MarkSite::Kind::Argument, mark);
}

LogicalResult BerthDialect::verifyRegionResultAttribute(Operation *op, unsigned,
                                                        unsigned,
                                                        NamedAttribute mark) {
  return verifyMark(op, MarkSite::Kind::Result, mark);
}

static bool hasPlanMark(Operation *op) {
  for (NamedAttribute attribute : op->getDiscardableAttrs()) {
    const MarkRule *rule = findMarkRule(attribute.getName());
    if (rule && rule->stage == MarkStage::Planned)
      return true;
  }
  // Of the marks on arguments, only an arena's is sure to come from a plan.
  auto function = dyn_cast<FunctionOpInterface>(op);
  return function && !function.isExternal() && function.getArgAttrsAttr() &&
         llvm::any_of(function.getArguments(), [](Value argument) {
           return marks::arena.isOn(argument);
         });
}

bool berth::hasPlanMarks(ModuleOp module) {
  return module
      .walk([](Operation *op) {
        return hasPlanMark(op) ? WalkResult::interrupt()
                               : WalkResult::advance();
      })
      .wasInterrupted();
}
