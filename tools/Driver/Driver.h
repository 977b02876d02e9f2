// The commands that need MLIR: `compile`, `run` and `verify`.

#ifndef BERTH_DRIVER_DRIVER_H
#define BERTH_DRIVER_DRIVER_H

namespace berth {

/// Takes the command as `argv[1]`, and gives the exit status.
int driverMain(int argc, char **argv);

} // namespace berth

#endif // BERTH_DRIVER_DRIVER_H
