"""From a grid of untyped cells to a table, for delimited text and Excel.

`rows` finds the rows of a text, `dialect` and `header` judge the first ones, `scan` has pandas read the rest,
`cells` and its helpers give text its meaning, and `table` puts these steps together.
"""
