#include "berth/Dma.h"

#include "gtest/gtest.h"

#include <array>
#include <chrono>
#include <numeric>
#include <thread>
#include <vector>

namespace {

std::vector<int> countFrom(int first, size_t size) {
  std::vector<int> numbers(size);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

constexpr ptrdiff_t word = sizeof(int);

TEST(Engine, CopiesRunsAndLeavesTheGaps) {
  std::vector<int> from = countFrom(1, 8), to(7);
  char tag;
  berth_dma_start(&tag, to.data(), from.data(), 2, 2 * word, 3 * word,
                  4 * word);
  berth_dma_wait(&tag);
  EXPECT_EQ(to, (std::vector{1, 2, 0, 5, 6, 0, 0}));
}

TEST(Engine, TakesNegativeSteps) {
  std::vector<int> from = countFrom(1, 3), to(3);
  char tag;
  berth_dma_start(&tag, to.data(), &from.back(), 3, word, word, -word);
  berth_dma_wait(&tag);
  EXPECT_EQ(to, (std::vector{3, 2, 1}));
}

TEST(Engine, TouchesNothingForAnEmptyTransfer) {
  char tag;
  berth_dma_start(&tag, nullptr, nullptr, 0, word, word, word);
  berth_dma_start(&tag, nullptr, nullptr, 4, 0, word, word);
  berth_dma_wait(&tag);
}

TEST(Engine, OneWaitEndsMoreTransfersThanItsQueueHolds) {
  std::vector<int> from = countFrom(1, 2000), to(from.size());
  char tag;
  for (size_t i = 0; i < from.size(); ++i)
    berth_dma_start(&tag, &to[i], &from[i], 1, word, 0, 0);
  berth_dma_wait(&tag);
  EXPECT_EQ(to, from);
}

TEST(Engine, ServesSeveralThreads) {
  std::array<int, 3> wrong{};
  std::vector<std::thread> threads;
  threads.reserve(wrong.size());
  for (int &count : wrong)
    threads.emplace_back([&count] {
      char tag;
      for (int from = 1, to = 0; from < 2000; ++from) {
        berth_dma_start(&tag, &to, &from, 1, word, 0, 0);
        berth_dma_wait(&tag);
        count += to != from;
      }
    });
  for (std::thread &thread : threads)
    thread.join();
  EXPECT_EQ(wrong, decltype(wrong){});
}

TEST(Engine, TransfersShareTheBandwidth) {
  using namespace std::chrono;
  std::vector<char> from(1000, 1), to(2000);
  std::array<char, 2> tags;
  berth_dma_set_bandwidth(100'000);
  auto begin = steady_clock::now();
  berth_dma_start(&tags[0], &to[0], from.data(), 1, 1000, 0, 0);
  berth_dma_start(&tags[1], &to[1000], from.data(), 1, 1000, 0, 0);
  berth_dma_wait(&tags[1]);
  EXPECT_GE(steady_clock::now() - begin, microseconds(19'990));
  berth_dma_wait(&tags[0]);
  berth_dma_set_bandwidth(0);
  EXPECT_EQ(to, std::vector<char>(2000, 1));
}

} // namespace
