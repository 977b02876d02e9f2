"""Random tensor networks, on which each level must give the results of -O0."""
