#include "Support/OptionParser.h"

#include "Support/Suggestion.h"

#include <algorithm>

namespace berth {

CommandOption switchOption(std::string name, std::string help, bool &target) {
  return {std::move(name), "", std::move(help),
          [&target](std::string_view value) {
            target = value == "true";
            return true;
          }};
}

CommandOption textOption(std::string name, std::string valueForm,
                         std::string help, std::string &target) {
  return {std::move(name), std::move(valueForm), std::move(help),
          [&target](std::string_view value) {
            target = value;
            return true;
          }};
}

CommandOption listOption(std::string name, std::string valueForm,
                         std::string help, std::vector<std::string> &target) {
  return {std::move(name), std::move(valueForm), std::move(help),
          [&target](std::string_view value) {
            target.emplace_back(value);
            return true;
          }};
}

/// `name` without its one or two dashes.
static std::string_view withoutDashes(std::string_view name) {
  return name.substr(name.starts_with("--") ? 2 : 1);
}

const CommandOption *OptionTable::find(std::string_view name) const {
  auto found = std::ranges::find_if(options, [&](const CommandOption &option) {
    return takesAbseilSpellings
               ? withoutDashes(option.name) == withoutDashes(name)
               : option.name == name;
  });
  return found == options.end() ? nullptr : &*found;
}

/// The switch that Abseil's `--noswitch` turns off, or null.
static const CommandOption *findNegatedSwitch(const OptionTable &table,
                                              std::string_view name) {
  name = withoutDashes(name);
  if (!table.takesAbseilSpellings || !name.starts_with("no"))
    return nullptr;
  const CommandOption *option = table.find("--" + std::string(name.substr(2)));
  return option && option->valueForm.empty() ? option : nullptr;
}

static std::string inQuotes(std::string_view text) {
  return "'" + std::string(text) + "'";
}

static std::string describeUnknownOption(const OptionTable &table,
                                         std::string_view name) {
  std::string hint = table.explainUnknown ? table.explainUnknown(name) : "";
  if (hint.empty()) {
    std::vector<std::string> names(table.options.size());
    std::ranges::transform(table.options, names.begin(), &CommandOption::name);
    hint = suggest(name, names);
  }
  return "unknown option " + inQuotes(name) + hint;
}

static bool isCapital(char letter) { return letter >= 'A' && letter <= 'Z'; }

/// Suggests one of the words in lower case among the alternatives of `form`.
static std::string suggestValue(std::string_view form, std::string_view value) {
  // In "[SPACE=]heap|arg", the words come after the key.
  if (size_t close = form.find("=]"); close != std::string_view::npos) {
    form.remove_prefix(close + 2);
    value.remove_prefix(value.rfind('=') + 1);
  }
  std::vector<std::string> choices;
  while (!form.empty()) {
    std::string_view alternative = form.substr(0, form.find('|'));
    form.remove_prefix(std::min(alternative.size() + 1, form.size()));
    std::string_view word = alternative.substr(0, alternative.find('='));
    if (std::ranges::none_of(word, isCapital))
      choices.emplace_back(word);
  }
  return suggest(value.substr(0, value.find('=')), choices);
}

/// "true" or "false" for each of Abseil's words for those; else empty.
static std::string_view truthOf(std::string_view value) {
  std::string word(value);
  for (char &letter : word)
    letter += isCapital(letter) ? 'a' - 'A' : 0;
  for (std::string_view yes : {"true", "t", "yes", "y", "1"})
    if (word == yes)
      return "true";
  for (std::string_view no : {"false", "f", "no", "n", "0"})
    if (word == no)
      return "false";
  return "";
}

/// `name` is as the user spelled it.
static std::optional<std::string>
applySwitch(const OptionTable &table, const CommandOption &option,
            std::string_view name, std::optional<std::string_view> value) {
  if (value && !table.takesAbseilSpellings)
    return inQuotes(name) + " takes no value";
  std::string_view truth = value ? truthOf(*value) : "true";
  if (truth.empty())
    return inQuotes(name) + " takes true or false, not " + inQuotes(*value) +
           suggest(*value, {"true", "false"});
  option.apply(truth);
  return std::nullopt;
}

static std::optional<std::string> applyValue(const CommandOption &option,
                                             std::string_view name,
                                             std::string_view value) {
  const std::string &description = option.valueDescription;
  if (value.empty())
    return inQuotes(name) + " needs " +
           (description.empty() ? "a value: " + option.valueForm : description);
  if (option.apply(value))
    return std::nullopt;
  return inQuotes(name) + " takes " +
         (description.empty() ? option.valueForm : description) + ", not " +
         inQuotes(value) + suggestValue(option.valueForm, value);
}

static std::string_view takeWord(std::span<const std::string> &words) {
  std::string_view word = words.front();
  words = words.subspan(1);
  return word;
}

/// Applies the option `word`. Its value may be the first of `following`.
static std::optional<std::string>
applyOption(const OptionTable &table, std::string_view word,
            std::span<const std::string> &following) {
  std::string_view name = word.substr(0, word.find('='));
  std::optional<std::string_view> value;
  if (name.size() < word.size())
    value = word.substr(name.size() + 1);

  const CommandOption *option = table.find(name);
  if (!option && !value) {
    option = findNegatedSwitch(table, name);
    value = "false";
  }
  if (!option)
    return describeUnknownOption(table, name);
  if (option->valueForm.empty())
    return applySwitch(table, *option, name, value);
  // A forgotten value must not swallow the next option.
  if (!value && !following.empty() && !following.front().starts_with("--"))
    value = takeWord(following);
  return applyValue(*option, name, value.value_or(""));
}

std::optional<std::string> parseOptions(const OptionTable &table,
                                        std::span<const std::string> words,
                                        std::vector<std::string> &files) {
  while (!words.empty()) {
    std::string_view word = takeWord(words);
    if (word == "--")
      break;
    if (word == "-" || !word.starts_with('-'))
      files.emplace_back(word);
    else if (std::optional<std::string> error = applyOption(table, word, words))
      return error;
  }
  files.insert(files.end(), words.begin(), words.end());
  return std::nullopt;
}

std::string optionsHelp(const OptionTable &table) {
  auto headOf = [](const CommandOption &option) {
    return "  " + option.name + " " + option.valueForm + "  ";
  };
  size_t column = 0;
  for (const CommandOption &option : table.options)
    if (!option.help.empty())
      column = std::max(column, headOf(option).size());

  std::string text;
  for (const CommandOption &option : table.options) {
    if (option.help.empty())
      continue;
    std::string head = headOf(option);
    text += head.append(column - head.size(), ' ');
    for (char letter : option.help) {
      text += letter;
      if (letter == '\n')
        text.append(column, ' ');
    }
    text += '\n';
  }
  return text;
}

} // namespace berth
