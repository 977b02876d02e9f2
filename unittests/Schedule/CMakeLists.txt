berth_unittest(Schedule)
