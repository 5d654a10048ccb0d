"""numba twins of the Weka schemes that searches spend their time in. Arrays in, arrays out."""
