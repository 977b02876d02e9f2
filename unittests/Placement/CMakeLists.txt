berth_unittest(Placement)
