"""Random loop nests, to be staged through a scratchpad."""
