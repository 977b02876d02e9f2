berth_unittest(Analysis)
