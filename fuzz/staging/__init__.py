"""Random loop nests, and a runner that checks how Berth stages them through a scratchpad."""
