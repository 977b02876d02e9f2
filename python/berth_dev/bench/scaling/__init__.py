"""The growth of compile time and memory with a program's size."""
