berth_unittest(Dma)
