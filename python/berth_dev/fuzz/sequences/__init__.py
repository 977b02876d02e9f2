"""Random programs on sequences, and a model of them in plain lists."""
