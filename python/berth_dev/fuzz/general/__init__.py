"""Random programs that mix every feature, and an interpreter that computes their results."""
