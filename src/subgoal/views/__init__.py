"""Results and traces as text, tables, pictures and pages."""
