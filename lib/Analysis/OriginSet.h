// A set of origins, by their indices.
//
// Most sets have a few members, and some have most of a function's. So an
// operation on two costs about the smaller one, which LLVM's linked sparse set
// cannot offer.

#ifndef BERTH_ANALYSIS_ORIGINSET_H
#define BERTH_ANALYSIS_ORIGINSET_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/iterator.h"

#include <bit>

namespace berth {

class OriginSet {
  static constexpr unsigned wordBits = 64;
  /// The members from `number * wordBits` on, of which there is at least one.
  struct Word {
    unsigned number;
    uint64_t bits;

    bool operator==(const Word &) const = default;
  };

public:
  /// Visits the members in ascending order.
  class Iterator
      : public llvm::iterator_facade_base<Iterator, std::forward_iterator_tag,
                                          unsigned, std::ptrdiff_t,
                                          const unsigned *, unsigned> {
  public:
    explicit Iterator(const Word *word) : word(word) {}
    unsigned operator*() const {
      return word->number * wordBits + std::countr_zero(word->bits & ~passed);
    }
    bool operator==(const Iterator &other) const {
      return word == other.word && passed == other.passed;
    }
    Iterator &operator++() {
      passed |= bitOf(**this);
      if (passed == word->bits)
        *this = Iterator(word + 1);
      return *this;
    }

  private:
    const Word *word;
    uint64_t passed = 0;
  };

  Iterator begin() const { return Iterator(words.begin()); }
  Iterator end() const { return Iterator(words.end()); }
  bool empty() const { return words.empty(); }
  unsigned count() const { return members; }
  /// Returns the lowest member.
  unsigned front() const {
    assert(!empty() && "an empty set has no front");
    return *begin();
  }
  bool test(unsigned origin) const {
    return bitsAt(origin / wordBits) & bitOf(origin);
  }
  bool intersects(const OriginSet &other) const;
  bool contains(const OriginSet &other) const;
  bool operator==(const OriginSet &) const = default;

  void clear() { *this = {}; }
  void set(unsigned origin);
  /// These three return whether the set changed.
  bool operator|=(const OriginSet &other);
  bool operator&=(const OriginSet &other);
  bool subtract(const OriginSet &other);

private:
  static uint64_t bitOf(unsigned origin) {
    return uint64_t(1) << origin % wordBits;
  }
  /// Returns the first word from `from` on whose number is not below `number`.
  const Word *seek(const Word *from, unsigned number) const;
  uint64_t bitsAt(unsigned number) const;
  /// Keeps the members that are in `other`, or those that are not.
  bool filter(const OriginSet &other, bool areKept);

  /// In ascending order of `number`.
  llvm::SmallVector<Word, 1> words;
  unsigned members = 0;
};

inline OriginSet operator&(const OriginSet &a, const OriginSet &b) {
  bool isSmaller = a.count() < b.count();
  OriginSet common = isSmaller ? a : b;
  common &= isSmaller ? b : a;
  return common;
}

} // namespace berth

#endif // BERTH_ANALYSIS_ORIGINSET_H
