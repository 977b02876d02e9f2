berth_unittest(Plan CalleesTest.cpp)
