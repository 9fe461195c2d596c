"""What the commands run inside a chapter's kernel, before its first cell or after its last."""

from collections.abc import Sequence
from typing import Any

import matplotlib.figure
import numpy as np
from IPython.core.getipython import get_ipython
from matplotlib.transforms import Bbox

from workbook.plots import themes
from workbook.plots.figure import Figure, export
from workbook.teaching import records
from workbook.teaching.checking import Outcome
from workbook.teaching.lab_view import VIEWS
from workbook.teaching.labs import Lab


def shape_exports(lowest: float, tallest: float) -> None:
    """From now on, export at the theme's width, with height ÷ width between these bounds.

    A tall figure is laid out anew at the height there is, as shrinking would shrink its text.
    """

    def reshaped(figure: matplotlib.figure.Figure, kind: str) -> bytes:
        shape = np.clip(figure.get_figheight() / figure.get_figwidth(), lowest, tallest)
        figure.set_size_inches(themes.WIDTH, themes.WIDTH * shape)
        if not isinstance(figure, Figure) and figure.get_layout_engine() is None:
            figure.set_layout_engine("tight")  # made with pyplot, which leaves labels no room
        return export(figure, kind)

    records.export = reshaped


def record_series(wanted: Sequence[tuple[str, str]]) -> None:
    """For each (lab, control) of this chapter, record a picture at every value of the control."""
    for name, argument in wanted:
        if name in VIEWS:
            lab = VIEWS[name].lab
            records.show(records.record("controls", name, None, arguments=list(lab.controls)))
            if argument in lab.controls:
                _record_frames(lab, argument)


def record_solutions() -> None:
    """Record the solution of every exercise whose check a cell has shown."""
    shell: Any = get_ipython()
    for shown in list(shell.user_ns["Out"].values()):
        if isinstance(shown, Outcome):
            e = shown.exercise
            records.show(records.record("solution", e.id, None, code=e.solution_code, why=e.why))


def hold_axes(frames: Sequence[matplotlib.figure.Figure]) -> None:
    """Give each panel the same limits and the same place in all frames."""
    if len({len(frame.axes) for frame in frames}) > 1:
        return  # the control changes the panels themselves, so none has a counterpart
    panels = list(zip(*(frame.axes for frame in frames), strict=True))
    for same in panels:
        x, y = _widest([ax.get_xlim() for ax in same]), _widest([ax.get_ylim() for ax in same])
        for ax in same:
            ax.set(xlim=x, ylim=y)
    for frame in frames:
        frame.draw_without_rendering()
        frame.set_layout_engine("tight")  # only a figure that has an engine can switch it off
        frame.set_layout_engine("none")
    for same in panels:
        corners = np.array([ax.get_position(original=True).get_points() for ax in same])
        for ax in same:
            ax.set_position(Bbox([corners[:, 0].max(axis=0), corners[:, 1].min(axis=0)]))


def _widest(limits: Sequence[tuple[float, float]]) -> tuple[float, float]:
    low, high = float(np.min(limits)), float(np.max(limits))
    return (low, high) if limits[0][0] <= limits[0][1] else (high, low)


def _record_frames(lab: Lab, argument: str) -> None:
    control = lab.controls[argument]
    frames = [lab(**{argument: value}) for value in control.values]
    hold_axes(frames)
    digits = max(2, len(str(len(frames))))
    for number, (label, value) in enumerate(zip(control.names, control.values, strict=True), 1):
        records.show(
            records.record(
                "series",
                f"{lab.name}-{argument}-{number:0{digits}}",
                frames.pop(0),  # an exported figure holds its pixels, so none is kept
                caption=f"{lab.caption} {control.label}: {label}.",
                code=lab.code(lab.first | {argument: value}),
            )
        )
