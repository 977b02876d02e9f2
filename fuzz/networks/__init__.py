"""Random tensor networks, and a runner that compares Berth's levels on them."""
