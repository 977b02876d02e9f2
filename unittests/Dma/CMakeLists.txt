berth_unittest(Dma EngineTest.cpp)
