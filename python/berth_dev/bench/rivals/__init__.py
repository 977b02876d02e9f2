"""Planned memory, against IREE, XLA and ExecuTorch."""
