"""From the results of runs to statements about them: intervals, ranks, evidence, verdicts."""
