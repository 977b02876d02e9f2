// A choice is near if one slip in three letters explains the word, or else if
// one of the two starts with the other. A slip is a letter added, dropped or
// changed, or two neighbours swapped: the optimal string alignment distance,
// which costs the product of the lengths.

#include "Support/Suggestion.h"

#include <algorithm>
#include <cctype>

namespace berth {

/// `word` without the differences that are not slips: case, leading dashes, and
/// '_' for '-'.
static std::string normalizeWord(std::string_view word) {
  word.remove_prefix(std::min(word.find_first_not_of('-'), word.size()));
  std::string letters;
  for (unsigned char letter : word)
    letters += letter == '_' ? '-' : char(std::tolower(letter));
  return letters;
}

static size_t countSlips(std::string_view a, std::string_view b) {
  // The slips between the first `i` letters of `a` and the first `j` of `b`.
  std::vector<size_t> table((a.size() + 1) * (b.size() + 1));
  auto slips = [&](size_t i, size_t j) -> size_t & {
    return table[i * (b.size() + 1) + j];
  };
  for (size_t i = 0; i <= a.size(); ++i)
    for (size_t j = 0; j <= b.size(); ++j) {
      slips(i, j) =
          !i || !j ? i + j
                   : std::min({slips(i - 1, j) + 1, slips(i, j - 1) + 1,
                               slips(i - 1, j - 1) + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        slips(i, j) = std::min(slips(i, j), slips(i - 2, j - 2) + 1);
    }
  return table.back();
}

constexpr size_t notNear = std::string::npos;

/// The number of slips if that is few enough. A shared start ranks after any
/// such number, and before `notNear`.
static size_t distanceBetween(const std::string &typed,
                              const std::string &choice) {
  size_t shorter = std::min(typed.size(), choice.size());
  size_t slips = countSlips(typed, choice);
  if (slips < shorter && slips <= std::max<size_t>(typed.size() / 3, 1))
    return slips;
  bool starts = typed.starts_with(choice) || choice.starts_with(typed);
  return starts && shorter >= 3 ? notNear - 1 : notNear;
}

std::string suggest(std::string_view typed,
                    const std::vector<std::string> &choices) {
  std::vector<std::string> nearest;
  size_t least = notNear - 1;
  for (const std::string &choice : choices) {
    if (choice == typed)
      return "";
    size_t away = distanceBetween(normalizeWord(typed), normalizeWord(choice));
    if (away < least)
      nearest.clear();
    least = std::min(least, away);
    if (away == least)
      nearest.push_back("'" + choice + "'");
  }
  if (nearest.empty())
    return "";
  std::string text = " (did you mean " + nearest.front();
  for (size_t i = 1; i < nearest.size(); ++i)
    text += (i + 1 < nearest.size() ? ", " : " or ") + nearest[i];
  return text + "?)";
}

} // namespace berth
