"""The plain values that all layers share."""
