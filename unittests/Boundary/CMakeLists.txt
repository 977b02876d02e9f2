berth_unittest(Boundary)
