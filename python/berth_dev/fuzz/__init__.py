"""Fuzzers: seeded random programs, tried on Berth against oracles that share no code with it."""
