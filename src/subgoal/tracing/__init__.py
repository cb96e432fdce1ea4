"""Recorders that turn the events of an engine into the rows of a textbook table."""
