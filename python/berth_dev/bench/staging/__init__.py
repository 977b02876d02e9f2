"""The traffic through a scratchpad, and the transfer time that is hidden."""
