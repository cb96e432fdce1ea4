"""Searching when each expansion is slow: the journal, and calls that run side by side."""
