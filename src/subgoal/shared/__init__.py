"""The `shared` objective: each node is paid for once. One algorithm a file."""
