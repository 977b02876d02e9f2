berth_unittest(Analysis LifetimesTest.cpp SizesTest.cpp)
