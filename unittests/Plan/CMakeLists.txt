berth_unittest(Plan)
