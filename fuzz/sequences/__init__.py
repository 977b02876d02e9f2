"""Random programs on sequences, and a runner that compares Berth with a model of them."""
