berth_unittest(Analysis LifetimesTest.cpp OriginSetTest.cpp SizesTest.cpp)
