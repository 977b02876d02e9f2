#include "Analysis/OriginSet.h"
#include "llvm/ADT/STLExtras.h"
#include "gtest/gtest.h"

#include <random>
#include <set>

using berth::OriginSet;
using Model = std::set<unsigned>;

static OriginSet setOf(const Model &model) {
  OriginSet set;
  for (unsigned origin : llvm::reverse(model))
    set.set(origin);
  return set;
}

/// From empty to dense, so that two may differ much in size.
static Model drawModel(std::mt19937 &random) {
  Model model;
  unsigned range = 1U << random() % 12;
  for (unsigned count = random() % (1U << random() % 9); count; --count)
    model.insert(random() % range);
  return model;
}

static void expectSame(const OriginSet &set, const Model &model) {
  EXPECT_TRUE(llvm::equal(set, model));
  EXPECT_EQ(set.count(), model.size());
  EXPECT_EQ(set.empty(), model.empty());
  EXPECT_TRUE(set == setOf(model));
}

TEST(OriginSetTest, KeepsMembersAtTheEdgesOfWords) {
  Model model = {0, 63, 64, 127, 4'000'000'000};
  OriginSet set = setOf(model);
  set.set(63);
  expectSame(set, model);
  EXPECT_TRUE(set.test(127));
  EXPECT_FALSE(set.test(128));
  EXPECT_FALSE(set.test(1));
}

TEST(OriginSetTest, AgreesWithAnOrderedSet) {
  for (unsigned seed = 0; seed < 2'000; ++seed) {
    std::mt19937 random(seed);
    Model a = drawModel(random), b = drawModel(random), either = a, both, rest;
    either.insert(b.begin(), b.end());
    for (unsigned origin : a)
      (b.contains(origin) ? both : rest).insert(origin);

    OriginSet other = setOf(b), joined = setOf(a), met = joined, left = joined;
    EXPECT_EQ(joined.intersects(other), !both.empty());
    EXPECT_EQ(joined.contains(other), both == b);
    expectSame(joined & other, both);
    EXPECT_EQ(joined |= other, either != a);
    expectSame(joined, either);
    EXPECT_EQ(met &= other, both != a);
    expectSame(met, both);
    EXPECT_EQ(left.subtract(other), rest != a);
    expectSame(left, rest);
  }
}
