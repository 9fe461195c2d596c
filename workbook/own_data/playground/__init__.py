"""The playground: one open lab with the knobs of the whole book."""

from workbook.own_data.playground.lab import playground

__all__ = ["playground"]
