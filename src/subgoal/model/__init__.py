"""Plain values: what a problem is made of, and what a search gives back."""
