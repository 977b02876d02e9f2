berth_unittest(Solver
  BruteForce.cpp
  Generate.cpp
  PackerTest.cpp
  PartTest.cpp
  RulesTest.cpp
  SolveTest.cpp
  ValidateTest.cpp)
