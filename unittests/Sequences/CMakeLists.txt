berth_unittest(Sequences)
