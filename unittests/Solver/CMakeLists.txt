berth_unittest(Solver ValidateTest.cpp)
