"""What the twins of J48, RandomTree and REPTree share.

At each node Weka sorts the rows by each feature, and adds up their weights in that order. Sums of whole numbers are
the same in any order, so a *plain* node, whose rows have whole weights and no missing value, counts them into bins
instead. Only the other nodes repeat Weka's sorts, and the order in which those leave equal values.
"""
