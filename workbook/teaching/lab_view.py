"""A lab on the screen: its controls, its buttons and its picture."""

from __future__ import annotations

import asyncio
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets
from IPython.core.getipython import get_ipython

from workbook.common.progress import progress
from workbook.common.table import as_html
from workbook.plots.figure import FORMATS, export, img, png
from workbook.teaching import records
from workbook.teaching.figures import still

if TYPE_CHECKING:
    from workbook.teaching.labs import Lab

REMEMBERED = 48  # pictures of about 100 kB each
HINT = (
    "<p><small>This is a still picture. Run the cell above to get the lab's controls.</small></p>"
)
VIEWS: dict[str, LabView] = {}  # by name: running a cell again closes the view that it replaces


class LabView:
    def __init__(self, lab: Lab) -> None:
        self.lab, self.seed, self.waiting = lab, lab.first.get("seed"), False
        self.png, self.shown = b"", lab.first  # the picture on the screen, and its settings
        self.remembered = lru_cache(REMEMBERED)(self._draw)
        self.controls = {
            argument: control.widget(control.index(lab.first[argument]))
            for argument, control in lab.controls.items()
        }
        for control in self.controls.values():
            control.observe(lambda change: self.refresh_soon(), "index")
        seeded = "seed" in lab.first and "seed" not in lab.controls
        self.buttons = {
            "Pin": _button("Pin", "Keep this picture, to compare the next with", self.pin),
            "New seed": _button("New seed", "Other random starts and splits", self.reseed, seeded),
            "Reset": _button("Reset", "Back to the first settings", self.reset),
            "Save figure": _button("Save figure", "Download this picture", self.save),
            "Show code": _button("Show code", "The call that draws this picture", self.show_code),
        }
        self.picture, self.pinned, self.message = widgets.HTML(), widgets.HTML(), widgets.HTML()
        self.status = widgets.HTML()
        rows = {"flex_flow": "row wrap"}
        self.links: list[Any] = []
        self.box = widgets.VBox(
            [
                widgets.Box(
                    [w for name in self.controls for w in self._with_play(name)], layout=rows
                ),
                widgets.Box([*self.buttons.values(), self.status], layout=rows),
                self.picture,
                self.message,
                self.pinned,
                widgets.HTML(_caption_and_style(lab)),
            ]
        )
        self.picture.add_class("wb-picture")
        self.box.add_class(f"wb-live-{lab.name}")
        self.box.add_class("wb-live").add_class("tex2jax_ignore").add_class("mathjax_ignore")

    def show(self) -> None:
        """Show the live lab, and behind it a still picture for wherever widgets do not run."""
        lab = self.lab
        if lab.name in VIEWS:
            VIEWS[lab.name].close()
        VIEWS[lab.name] = self
        records.show(self.box._repr_mimebundle_() | {"text/plain": ""})
        try:
            with progress(self._show_progress):
                drawn = lab(**lab.first)
            picture = png(drawn)
        except Exception as error:
            self._fail(error)
            records.show(
                {"text/plain": f"The lab could not be drawn. {_in_words(error)}"}
                | records.record("error", lab.name, None, message=_in_words(error))
            )
            return
        self._put(picture, lab.first)
        self._first = (_cells_run(), picture)
        settings = self.settings_in_words()
        facts = {"settings": settings, "code": lab.code(lab.first)}
        records.show(still("lab", lab.name, lab.caption, drawn, picture, HINT, **facts))

    def settings(self) -> dict[str, Any]:
        return self._settings(tuple(c.index for c in self.controls.values()), self.seed)

    def settings_in_words(self) -> str:
        words = [f"{c.description}: {c.label}" for c in self.controls.values()]
        return "; ".join(words + [f"seed: {self.seed}"] * (not self.buttons["New seed"].disabled))

    def refresh_soon(self) -> None:
        """Draw once the messages that are waiting have been read, so that only the last counts."""
        if self.waiting:
            return
        with suppress(RuntimeError):  # outside a kernel there is no loop, and nothing can queue
            asyncio.get_running_loop().call_later(0.004, self.refresh)
            self.waiting = True
        if not self.waiting:
            self.refresh()

    def refresh(self) -> None:
        self.waiting = False
        positions = tuple(control.index for control in self.controls.values())
        try:
            with progress(self._show_progress):
                self._put(self.remembered(positions, self.seed, _cells_run()), self.settings())
        except Exception as error:
            self._fail(error)

    def pin(self) -> None:
        pinning = not self.pinned.value
        words = f"Pinned. {self.settings_in_words()}"
        self.pinned.value = f"<b>{as_html(words)}</b><br>{img(self.png, words)}" * pinning
        self.buttons["Pin"].description = "Unpin" if pinning else "Pin"

    def reseed(self) -> None:
        self.seed = (self.seed or 0) + 1
        self.refresh_soon()

    def reset(self) -> None:
        self.waiting, self.seed = True, self.lab.first.get("seed")  # no picture for each control
        for argument, control in self.controls.items():
            control.index = self.lab.controls[argument].index(self.lab.first[argument])
        if self.pinned.value:
            self.pin()
        self.refresh()

    def save(self) -> None:
        """Offer the picture as links that hold the file itself, so they work on Binder too."""
        try:
            with progress(self._show_progress):
                drawn = self.lab(**self.shown)
            files = {kind: b64encode(export(drawn, kind)).decode() for kind in FORMATS}
        except Exception as error:
            return self._fail(error)
        self.message.value = "Download as " + " · ".join(
            f'<a download="{self.lab.name}.{kind}" style="text-decoration:underline" '
            f'href="data:application/octet-stream;base64,{data}">{kind.upper()}</a>'
            for kind, data in files.items()
        )

    def show_code(self) -> None:
        self.message.value = f"<code>{as_html(self.lab.code(self.shown))}</code>"

    def close(self) -> None:
        for link in self.links:
            link.close()
        _close(self.box)

    _first: tuple[int, bytes] = (-1, b"")

    def _draw(self, positions: tuple[int, ...], seed: int | None, cells_run: int) -> bytes:
        """`cells_run` is only a key: any cell that has run may have changed what the lab uses."""
        settings = self._settings(positions, seed)
        if cells_run == self._first[0] and settings == self.lab.first:
            return self._first[1]
        return png(self.lab(**settings))

    def _settings(self, positions: tuple[int, ...], seed: int | None) -> dict[str, Any]:
        controls = zip(self.lab.controls.items(), positions, strict=True)
        chosen = {argument: control.values[i] for (argument, control), i in controls}
        return self.lab.first | ({} if seed is None else {"seed": seed}) | chosen

    def _put(self, picture: bytes, settings: dict[str, Any]) -> None:
        self.png, self.shown = picture, settings
        self.picture.value, self.message.value = img(picture, self.lab.caption), ""

    def _fail(self, error: Exception) -> None:
        words = f"These settings could not be drawn. {_in_words(error)}"
        self.message.value = f'<span role="alert" class="wb-error">⚠ {as_html(words)}</span>'
        if records.strict():
            raise error

    def _show_progress(self, share: float | None) -> None:
        bar = f'<label>&nbsp;Training <progress value="{share or 0:.2f}"></progress></label>'
        self.status.value = "" if share is None else bar

    def _with_play(self, argument: str) -> list[Any]:
        slider, control = self.controls[argument], self.lab.controls[argument]
        if not control.play:
            return [slider]
        play = widgets.Play(
            slider.index, max=len(control.values) - 1, interval=500, show_repeat=False
        )
        self.links.append(widgets.jslink((play, "value"), (slider, "index")))
        return [slider, play]


def _button(label: str, tooltip: str, action: Callable[[], None], enabled: bool = True) -> Any:
    tooltip = tooltip if enabled else "This lab draws no new random numbers"
    button = widgets.Button(description=label, tooltip=tooltip, disabled=not enabled)
    button.layout.width = "auto"
    button.on_click(lambda _: action())
    return button


def _caption_and_style(lab: Lab) -> str:
    # The style lives in the widget, so the still is hidden just as long as the lab is live.
    return (
        f"<i>{as_html(lab.caption)}</i><style>"
        f".wb-lab-{lab.name}, .jp-OutputArea-child:has(.wb-lab-{lab.name}) {{display: none}}"
        ".wb-live .widget-html-content {line-height: 1.4} .wb-live img {vertical-align: top}"
        "</style>"
    )


def _in_words(error: Exception) -> str:
    return str(error) if type(error) is ValueError else f"{type(error).__name__}: {error}"


def _cells_run() -> int:
    return getattr(get_ipython(), "execution_count", 0)


def _close(widget: Any) -> None:
    for part in (
        *getattr(widget, "children", ()),
        *(getattr(widget, a, None) for a in ("layout", "style")),
    ):
        if part is not None:
            _close(part)
    widget.close()
