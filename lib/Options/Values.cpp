// The text of each type of option value, in both directions.

#include "Support/Quantities.h"
#include "berth/PassOptions.h"
#include "berth/Policy.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace berth;

/// Returns the words for the enumerators of `E`, in their order.
template <typename E>
static SmallVector<StringRef> wordsOf() {
  if constexpr (std::is_same_v<E, Dma>)
    return {"ops", "copy", "calls"};
  else if constexpr (std::is_same_v<E, EntrySlowdown>)
    return {"by-level", "negligible", "moderate", "any"};
  else if constexpr (std::is_same_v<E, Io>)
    return {"arg", "arena"};
  else if constexpr (std::is_same_v<E, OptLevel>)
    return {"0", "1", "2", "z"};
  else if constexpr (std::is_same_v<E, Results>)
    return {"heap", "arg"};
  else if constexpr (std::is_same_v<E, Workspace>)
    return {"heap", "arg", "static"};
}

// Each `parseValue` returns whether the text is valid.

template <typename E>
  requires std::is_enum_v<E>
static bool parseValue(StringRef text, E &value) {
  SmallVector<StringRef> words = wordsOf<E>();
  if (!is_contained(words, text))
    return false;
  value = E(find(words, text) - words.begin());
  return true;
}

template <typename E>
  requires std::is_enum_v<E>
static std::string valueText(E value) {
  return wordsOf<E>()[size_t(value)].str();
}

static bool parseValue(StringRef text, std::string &name) {
  name = text;
  return true;
}

static std::string valueText(const std::string &name) { return name; }

static bool parseValue(StringRef text, std::optional<int64_t> &size) {
  size = parseSize(text);
  return size || text.empty();
}

static std::string valueText(std::optional<int64_t> size) {
  return size ? itostr(*size) : "";
}

static bool parseValue(StringRef text, Bound &bound) {
  auto [subject, limit] = text.split('=');
  auto [argument, dimension] = subject.split(':');
  if (subject.contains(':') &&
      dimension.getAsInteger(10, bound.dimension.emplace()))
    return false;
  return !argument.getAsInteger(10, bound.argument) &&
         !limit.getAsInteger(10, bound.limit) && bound.limit >= 0;
}

static std::string valueText(const Bound &bound) {
  return utostr(bound.argument) +
         (bound.dimension ? ":" + utostr(*bound.dimension) : "") + "=" +
         itostr(bound.limit);
}

static bool parseValue(StringRef text, DonatedArgument &argument) {
  return text == "all" || !text.getAsInteger(10, argument.number.emplace());
}

static std::string valueText(DonatedArgument argument) {
  return argument.number ? utostr(*argument.number) : "all";
}

static bool parseSetting(StringRef text, int64_t &alignment) {
  return !text.getAsInteger(10, alignment) &&
         Policy::isValidAlignment(alignment);
}

static std::string valueText(int64_t alignment) { return itostr(alignment); }

static bool parseSetting(StringRef text, Workspace &workspace) {
  return parseValue(text, workspace);
}

static bool parseSetting(StringRef text, std::string &cFunction) {
  cFunction = text;
  return !text.empty() && !isDigit(text.front()) &&
         all_of(text,
                [](char letter) { return isAlnum(letter) || letter == '_'; });
}

/// A space is a number, or the text of a dialect's attribute or of a string.
template <typename T>
static bool parseValue(StringRef text, InSpace<T> &setting) {
  if (!text.contains('='))
    return parseSetting(text, setting.value);
  auto [space, value] = text.rsplit('=');
  if (uint64_t number = 0; !space.getAsInteger(10, number))
    setting.space = utostr(number);
  else if (space.starts_with("#") || space.starts_with("\""))
    setting.space = space;
  return setting.space && parseSetting(value, setting.value);
}

template <typename T>
static std::string valueText(const InSpace<T> &setting) {
  return (setting.space ? *setting.space + "=" : "") + valueText(setting.value);
}

template <typename T>
PassOptionValue<T> PassOptionValue<T>::parse(StringRef text) {
  PassOptionValue parsed;
  if (!parseValue(text, parsed.value))
    parsed.invalidText = text;
  return parsed;
}

template <typename T>
std::string PassOptionValue<T>::text() const {
  return invalidText ? *invalidText : valueText(value);
}

template struct berth::PassOptionValue<Bound>;
template struct berth::PassOptionValue<Dma>;
template struct berth::PassOptionValue<DonatedArgument>;
template struct berth::PassOptionValue<EntrySlowdown>;
template struct berth::PassOptionValue<InSpace<int64_t>>;
template struct berth::PassOptionValue<InSpace<std::string>>;
template struct berth::PassOptionValue<InSpace<Workspace>>;
template struct berth::PassOptionValue<Io>;
template struct berth::PassOptionValue<OptLevel>;
template struct berth::PassOptionValue<Results>;
template struct berth::PassOptionValue<std::optional<int64_t>>;
template struct berth::PassOptionValue<std::string>;
