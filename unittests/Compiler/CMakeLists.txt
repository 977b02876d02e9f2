berth_unittest(Compiler)
