"""Random programs on tapes, and a runner that compares Berth with a model of them."""
