berth_unittest(Target)
