"""Parts tables and edge lists, from delimited text, workbooks and rows in Python."""
