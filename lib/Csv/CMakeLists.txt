find_package(Iconv REQUIRED)

berth_layer(USES Solver LINKS Iconv::Iconv)
