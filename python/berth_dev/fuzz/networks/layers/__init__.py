"""A layer takes a builder and a tensor, adds a few ops, and returns a tensor or raises `Unfit`."""
