"""Turns a seed into a valid program."""
