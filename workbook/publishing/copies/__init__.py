"""A student's copies of the chapters: making them, and bringing them up to date."""
