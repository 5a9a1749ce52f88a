"""Measure the methods' accuracy. Nothing is stored in the graph."""
