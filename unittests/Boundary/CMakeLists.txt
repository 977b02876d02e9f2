berth_unittest(Boundary InputLimitsTest.cpp)
