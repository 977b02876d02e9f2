"""Seeded faults in planned programs, which the checks must catch."""
