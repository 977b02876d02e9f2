berth_unittest(Solver
  BruteForce.cpp
  CsvTest.cpp
  Generate.cpp
  PackerTest.cpp
  PartTest.cpp
  RulesTest.cpp
  SolveTest.cpp
  ValidateTest.cpp)

berth_unittest(SolverDriver QuantitiesTest.cpp)
