"""Builders for MLIR text (`ir`, `linalg`, `tosa`), and one module for each example network."""
