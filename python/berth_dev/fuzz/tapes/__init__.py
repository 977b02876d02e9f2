"""Random programs on tapes, and a model of them in plain lists."""
