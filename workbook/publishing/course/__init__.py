"""From notebooks to an nbgrader course: answer cells, hidden tests and points."""
