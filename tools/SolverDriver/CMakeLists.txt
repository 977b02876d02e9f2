berth_layer(USES Csv Page Solver Support Terminal)
