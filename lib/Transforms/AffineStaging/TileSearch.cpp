// The search for the cheapest tiles of a band that fit.

#include "Transforms/AffineStaging/Band.h"

using namespace mlir;
using namespace berth::staging;

/// A gain must be more than rounding.
static bool isCheaper(double cost, double than) {
  return cost < than * (1 - 1e-9);
}

/// Also leaves untiled the loops that may then not be tiled.
Band::Choice Band::resized(Choice choice, unsigned loop, int64_t size) {
  choice.sizes[loop] = size;
  llvm::SmallBitVector single(loops.size());
  for (unsigned q : choice.order) {
    for (unsigned p = 0; p < q; ++p)
      if (reverses[p][q] && !single[p])
        choice.sizes[q] = 0;
    single[q] = choice.sizes[q] == 1;
  }
  weigh(choice);
  return choice;
}

Band::Choice Band::grow(Choice choice) {
  for (;;) {
    std::optional<Choice> best;
    double bestGain = 0;
    for (auto [loop, ladder] : llvm::enumerate(ladders)) {
      size_t at = llvm::find(ladder, choice.sizes[loop]) - ladder.begin();
      for (size_t step = 1, next = at; next + 1 < ladder.size(); step *= 2) {
        next = std::min(at + step, ladder.size() - 1);
        Choice other = resized(choice, loop, ladder[next]);
        if (other.peak > room.bytes || !isCheaper(other.cost, choice.cost))
          continue;
        double gain = (choice.cost - other.cost) /
                      double(std::max<int64_t>(other.peak - choice.peak, 1));
        if (gain > bestGain) {
          best = std::move(other);
          bestGain = gain;
        }
      }
    }
    if (!best)
      return choice;
    choice = std::move(*best);
  }
}

/// Gives one loop any other size, and a second the most that then fits.
Band::Choice Band::trade(Choice choice) {
  constexpr int maxRounds = 4;
  auto fits = [&](const Choice &other) { return other.peak <= room.bytes; };
  for (int round = 0; round < maxRounds; ++round) {
    Choice best = choice;
    auto consider = [&](const Choice &other) {
      if (fits(other) && isCheaper(other.cost, best.cost))
        best = other;
    };
    for (unsigned first = 0; first < loops.size(); ++first) {
      for (int64_t size : ladders[first]) {
        Choice moved = resized(choice, first, size);
        consider(moved);
        for (unsigned second = 0; second < loops.size(); ++second) {
          if (second == first)
            continue;
          const Sizes &ladder = ladders[second];
          const auto *end = llvm::partition_point(ladder, [&](int64_t other) {
            return fits(resized(moved, second, other));
          });
          if (end != ladder.begin())
            consider(resized(moved, second, *std::prev(end)));
        }
      }
    }
    if (best.sizes == choice.sizes)
      break;
    choice = std::move(best);
  }
  return choice;
}

std::optional<Tiling> Band::choose(ArrayRef<unsigned> groups, Room within) {
  chosen = groups;
  room = within;
  auto text = llvm::to_vector<8>(llvm::seq<unsigned>(loops.size()));
  Choice best{Sizes(loops.size()), text};
  weigh(best);
  // If all fits at once, nothing is moved twice, and so it shall stay.
  double mostBytes = best.peak <= room.bytes ? best.bytes : HUGE_VAL;
  if (best.peak > room.bytes)
    best.cost = HUGE_VAL;

  // Each group would have the loops that do not move it innermost.
  SmallVector<SmallVector<unsigned, 8>> orders{text};
  for (unsigned group : groups) {
    SmallVector<unsigned, 8> order;
    for (bool moves : {true, false})
      for (unsigned loop : text)
        if (movers[group][loop] == moves)
          order.push_back(loop);
    if (!llvm::is_contained(orders, order))
      orders.push_back(order);
  }
  auto consider = [&](Choice other) {
    if (isCheaper(other.cost, best.cost) && !isCheaper(mostBytes, other.bytes))
      best = std::move(other);
  };
  for (Overlap overlap : {Overlap::None, Overlap::Innermost, Overlap::All}) {
    std::optional<Choice> grown;
    for (const auto &order : orders) {
      if (loops.empty())
        break;
      Choice start{{}, order, overlap};
      for (const Sizes &ladder : ladders)
        start.sizes.push_back(ladder.front());
      start = resized(start, 0, start.sizes[0]);
      if (start.peak > room.bytes)
        continue;
      start = grow(std::move(start));
      consider(start);
      if (!grown || isCheaper(start.cost, grown->cost))
        grown = std::move(start);
    }
    if (grown)
      consider(trade(std::move(*grown)));
  }
  if (best.cost == HUGE_VAL)
    return std::nullopt;
  Tiling tiling;
  weigh(best, &tiling);
  return tiling;
}
