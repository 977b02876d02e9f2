// A set of origins, by their indices.

#ifndef BERTH_ANALYSIS_ORIGINSET_H
#define BERTH_ANALYSIS_ORIGINSET_H

#include "llvm/ADT/SparseBitVector.h"
#include "llvm/ADT/iterator.h"

namespace berth {

/// LLVM's sparse set, with an iterator that the standard algorithms accept.
class OriginSet : public llvm::SparseBitVector<> {
public:
  class Iterator
      : public llvm::iterator_facade_base<Iterator, std::forward_iterator_tag,
                                          unsigned, std::ptrdiff_t,
                                          const unsigned *, unsigned> {
  public:
    explicit Iterator(SparseBitVector::iterator at) : at(at) {}
    unsigned operator*() const { return *at; }
    bool operator==(const Iterator &other) const { return at == other.at; }
    Iterator &operator++() {
      ++at;
      return *this;
    }

  private:
    SparseBitVector::iterator at;
  };

  Iterator begin() const { return Iterator(SparseBitVector::begin()); }
  Iterator end() const { return Iterator(SparseBitVector::end()); }
};

} // namespace berth

#endif // BERTH_ANALYSIS_ORIGINSET_H
