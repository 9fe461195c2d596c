"""Experiments: describing a training, running it many times, and judging what came of it.

To follow a weight update, read `experiment.py`, then `blocks.py`, then `loop.py`.
"""
