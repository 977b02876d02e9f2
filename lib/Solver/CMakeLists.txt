berth_layer(Solver SOURCES LINKS Threads::Threads)
