"""Executing chapters, and turning what they show into figures, slides and a web book."""
