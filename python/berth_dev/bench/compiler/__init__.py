"""Memory, compile time and run time, against stock MLIR."""
