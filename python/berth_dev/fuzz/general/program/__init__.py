"""A program as a tree of statements, and its properties."""
