"""A table of your own: reading it, advice on it, and a study of it."""
