berth_unittest(Pipeline PolicyTest.cpp)
