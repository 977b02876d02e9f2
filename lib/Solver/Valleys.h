// The sections that are free at the skyline's level, as maximal runs.

#ifndef BERTH_SOLVER_VALLEYS_H
#define BERTH_SOLVER_VALLEYS_H

#include "Solver/Part.h"

namespace berth::solver {

class Valleys {
public:
  /// No section is free at first.
  explicit Valleys(size_t sections)
      : partners(sections + 1, none), marks(sections / 64 + 1),
        markedWords(marks.size() / 64 + 1) {}

  bool isValley(Range range) const {
    return partners[range.begin] == range.end;
  }

  /// The valley that holds the whole range, if any.
  std::optional<Range> find(Range range) const {
    size_t word = range.begin / 64;
    uint64_t bits = marks[word] & ~uint64_t{0} >> (63 - range.begin % 64);
    if (bits == 0) {
      size_t group = word / 64;
      uint64_t words = markedWords[group] & (getBit(word) - 1);
      while (words == 0 && group > 0)
        words = markedWords[--group];
      if (words == 0)
        return std::nullopt;
      word = 64 * group + std::bit_width(words) - 1;
      bits = marks[word];
    }
    SectionId begin = 64 * word + std::bit_width(bits) - 1;
    if (partners[begin] < range.end)
      return std::nullopt;
    return Range{begin, partners[begin]};
  }

  /// Frees a range of which nothing is free. Returns the valley it is now in.
  Range open(Range range) {
    if (Range left{partners[range.begin], range.begin}; left.begin != none) {
      remove(left);
      range.begin = left.begin;
    }
    if (Range right{range.end, partners[range.end]}; right.end != none) {
      remove(right);
      range.end = right.end;
    }
    add(range);
    return range;
  }

  /// The same for a range that touches no valley.
  void add(Range valley) {
    partners[valley.begin] = valley.end;
    partners[valley.end] = valley.begin;
    marks[valley.begin / 64] |= getBit(valley.begin);
    markedWords[valley.begin / 4096] |= getBit(valley.begin / 64);
  }

  void remove(Range valley) {
    partners[valley.begin] = partners[valley.end] = none;
    marks[valley.begin / 64] &= ~getBit(valley.begin);
    if (marks[valley.begin / 64] == 0)
      markedWords[valley.begin / 4096] &= ~getBit(valley.begin / 64);
  }

private:
  static constexpr SectionId none = -1;
  static uint64_t getBit(size_t index) { return uint64_t{1} << index % 64; }

  /// A valley's end under its begin, and its begin under its end.
  std::vector<SectionId> partners;
  /// A bit for each valley's begin, and a bit for each word that has one.
  std::vector<uint64_t> marks, markedWords;
};

} // namespace berth::solver

#endif // BERTH_SOLVER_VALLEYS_H
