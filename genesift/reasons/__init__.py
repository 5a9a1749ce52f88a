"""Why a gene ranks where it does, as facts that a biologist can check. Nothing here changes a score."""
