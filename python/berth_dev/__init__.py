"""Berth's own fuzzers, benchmarks and linters. `./dev` runs them."""
