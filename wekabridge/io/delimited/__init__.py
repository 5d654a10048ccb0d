"""From delimited text to a table, for the CSV and Excel readers.

`rows` cuts the text into cells, `dialect` and `header` judge its first rows, `scan` reads the rest,
`cells` and its helpers give text its meaning, and `table` puts these steps together.
"""
