"""Engines for AND/OR graphs, one algorithm a file."""
