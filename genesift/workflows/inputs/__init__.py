"""Turn a user's files and choices into arrays over a species' genes."""
