berth_unittest(Support)
