"""The run time of sequences and tapes."""
