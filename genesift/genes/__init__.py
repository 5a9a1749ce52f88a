"""A species' genes: the catalogue, how ids are matched to it, and where genes lie."""
