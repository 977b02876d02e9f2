berth_unittest(Driver)
