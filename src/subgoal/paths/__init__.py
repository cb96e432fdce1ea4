"""Engines for state spaces, one algorithm a file."""
