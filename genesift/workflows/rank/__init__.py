"""Rank genes, and store the run."""
