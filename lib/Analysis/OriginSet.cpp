#include "Analysis/OriginSet.h"

#include "llvm/ADT/STLExtras.h"

using namespace berth;

const OriginSet::Word *OriginSet::seek(const Word *from,
                                       unsigned number) const {
  // When two large sets are merged, the word is mostly the next one.
  for (int step = 0; step < 2; ++step, ++from)
    if (from == words.end() || from->number >= number)
      return from;
  return std::partition_point(from, words.end(),
                              [&](Word word) { return word.number < number; });
}

uint64_t OriginSet::bitsAt(unsigned number) const {
  const Word *word = seek(words.begin(), number);
  return word != words.end() && word->number == number ? word->bits : 0;
}

bool OriginSet::intersects(const OriginSet &other) const {
  if (words.size() < other.words.size())
    return other.intersects(*this);
  const Word *mine = words.begin();
  for (Word word : other.words) {
    mine = seek(mine, word.number);
    if (mine != words.end() && mine->number == word.number &&
        (mine->bits & word.bits))
      return true;
  }
  return false;
}

bool OriginSet::contains(const OriginSet &other) const {
  const Word *mine = words.begin();
  for (Word word : other.words) {
    mine = seek(mine, word.number);
    if (mine == words.end() || mine->number != word.number ||
        (word.bits & ~mine->bits))
      return false;
  }
  return true;
}

void OriginSet::set(unsigned origin) {
  OriginSet one;
  one.words.push_back({origin / wordBits, bitOf(origin)});
  one.members = 1;
  *this |= one;
}

bool OriginSet::operator|=(const OriginSet &other) {
  unsigned before = members;
  llvm::SmallVector<Word, 4> missing;
  size_t index = 0;
  for (Word word : other.words) {
    index = seek(words.begin() + index, word.number) - words.begin();
    if (index == words.size() || words[index].number != word.number) {
      missing.push_back(word);
      members += std::popcount(word.bits);
    } else if (uint64_t more = word.bits & ~words[index].bits) {
      words[index].bits |= more;
      members += std::popcount(more);
    }
  }
  // Merging from the back moves nothing when the new words come last.
  size_t kept = words.size();
  words.append(missing);
  for (size_t to = words.size(); !missing.empty();)
    words[--to] = kept && words[kept - 1].number > missing.back().number
                      ? words[--kept]
                      : missing.pop_back_val();
  return members != before;
}

bool OriginSet::filter(const OriginSet &other, bool areKept) {
  unsigned before = members;
  const Word *theirs = other.words.begin();
  for (Word &word : words) {
    theirs = other.seek(theirs, word.number);
    uint64_t common =
        theirs != other.words.end() && theirs->number == word.number
            ? word.bits & theirs->bits
            : 0;
    if (uint64_t dropped = areKept ? word.bits & ~common : common) {
      members -= std::popcount(dropped);
      word.bits &= ~dropped;
    }
  }
  llvm::erase_if(words, [](Word word) { return !word.bits; });
  return members != before;
}

bool OriginSet::operator&=(const OriginSet &other) {
  return filter(other, /*areKept=*/true);
}

bool OriginSet::subtract(const OriginSet &other) {
  return filter(other, /*areKept=*/false);
}
