// The part of `berth` that needs MLIR.

#include "Driver/Driver.h"

int main(int argc, char **argv) { return berth::driverMain(argc, argv); }
