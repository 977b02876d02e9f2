berth_unittest(Builders)
