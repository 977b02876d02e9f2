"""Benchmarks. Each compares Berth with a baseline in one run on one machine."""
