"""`jit=True`: the user's functions, compiled by numba, in place of interpreted calls."""
