"""Read runs and knowledge back: explanations, comparisons, files and queries."""
