"""Computes a program's results without MLIR, and refuses a program that is invalid."""
