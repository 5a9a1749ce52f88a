"""From a file's checked rows to the change that it makes, worked out in memory before anything is written.

The knowledge is a function of the loaded sources' rows, whatever the order of loads, replacements and removals. When a
source of genes or terms comes or goes, that function is worked out before and after, and the difference is written.
"""
