#include "Dialect/MarkKinds.h"

using namespace mlir;
using namespace berth;

MarkSite::MarkSite(Value value) : op(value.getDefiningOp()) {
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument || !argument.getOwner()->isEntryBlock())
    return;
  if (auto function =
          dyn_cast<FunctionOpInterface>(argument.getOwner()->getParentOp()))
    *this = MarkSite::argument(function, argument.getArgNumber());
}

Attribute MarkSite::get(StringRef name) const {
  if (!op)
    return {};
  if (kind == Kind::Op)
    return op->getDiscardableAttr(name);
  auto function = cast<FunctionOpInterface>(op);
  return kind == Kind::Argument ? function.getArgAttr(number, name)
                                : function.getResultAttr(number, name);
}

void MarkSite::set(StringRef name, Attribute value) const {
  assert(op && "a null site cannot be marked");
  if (kind == Kind::Op)
    op->setDiscardableAttr(name, value);
  else if (kind == Kind::Argument)
    cast<FunctionOpInterface>(op).setArgAttr(number, name, value);
  else
    cast<FunctionOpInterface>(op).setResultAttr(number, name, value);
}

Attribute MarkSite::remove(StringRef name) const {
  if (!get(name))
    return {};
  auto key = StringAttr::get(context(), name);
  if (kind == Kind::Op)
    return op->removeDiscardableAttr(key);
  auto function = cast<FunctionOpInterface>(op);
  return kind == Kind::Argument ? function.removeArgAttr(number, key)
                                : function.removeResultAttr(number, key);
}

std::optional<int64_t> IntegerMark::get(MarkSite site) const {
  if (auto number = dyn_cast_if_present<IntegerAttr>(site.get(name)))
    return number.getValue().trySExtValue();
  return std::nullopt;
}

void IntegerMark::set(MarkSite site, int64_t value) const {
  site.set(name, Builder(site.context()).getI64IntegerAttr(value));
}

std::optional<StringRef> StringMark::get(MarkSite site) const {
  if (auto text = dyn_cast_if_present<StringAttr>(site.get(name)))
    return text.getValue();
  return std::nullopt;
}

Type TypeMark::get(MarkSite site) const {
  auto type = dyn_cast_if_present<TypeAttr>(site.get(name));
  return type ? type.getValue() : Type();
}
