berth_unittest(Shrink LinearTest.cpp OrderTest.cpp)
