"""Prints a program as MLIR."""
