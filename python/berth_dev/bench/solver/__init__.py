"""The solver, against its peers."""
