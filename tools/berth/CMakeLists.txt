berth_program(USES Csv Page Solver Support Terminal)
