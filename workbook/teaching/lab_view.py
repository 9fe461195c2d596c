"""A lab on the screen: its controls, its buttons and its picture."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import ipywidgets as widgets
from IPython.core.getipython import get_ipython
from traitlets import Unicode

from workbook.common.progress import progress
from workbook.common.table import as_html
from workbook.plots.figure import FORMATS, export, img, png
from workbook.teaching import records
from workbook.teaching.figures import still
from workbook.teaching.lab_style import HINT, live_style

if TYPE_CHECKING:
    from workbook.teaching.labs import Lab

REMEMBERED = 48  # pictures of about 100 kB each
VIEWS: dict[str, LabView] = {}  # by name: running a cell again closes the view that it replaces

# Labs draw on a thread of their own. So the kernel hears of every move at once, and work that a
# later move has made stale can be dropped.
_painter = ThreadPoolExecutor(1, "lab")


class State(NamedTuple):
    """All that decides a picture."""

    positions: tuple[int, ...]  # of the controls
    seed: int | None
    cells_run: int  # any cell that has run may have changed what the lab uses


class Picture(widgets.Image):
    """An image keeps the old picture on the screen until the new one is ready to be painted."""

    # The tooltip names it for screen readers. Without this, ipywidgets 8 fails on a tooltip.
    description = Unicode("").tag(sync=True)


class LabView:
    def __init__(self, lab: Lab) -> None:
        self.lab, self.seed, self.resetting = lab, lab.first.get("seed"), False
        self.controls = {
            argument: control.widget(control.index(lab.first[argument]))
            for argument, control in lab.controls.items()
        }
        for control in self.controls.values():
            control.observe(lambda change: self.refresh(), "index")
        self.first = self.wanted = self.shown = self._state()
        self.first_picture = b""
        self.remembered = lru_cache(REMEMBERED)(lambda state: png(lab(**self.settings(state))))
        self.job: Future[None] | None = None  # the last work given to the painter

        self.seeded = "seed" in lab.first and "seed" not in lab.controls
        about_seed = "Other random numbers" if self.seeded else "Nothing here is drawn anew"
        self.buttons = {
            label: _button(label, tooltip, action)
            for label, tooltip, action in [
                ("Pin", "Keep this picture, to compare the next with", self.pin),
                ("New seed", about_seed, self.reseed),
                ("Reset", "Back to the first settings", self.reset),
                ("Save figure", "Download this picture", self.save),
                ("Show code", "The call that draws this picture", self.show_code),
            ]
        }
        self.buttons["New seed"].disabled = not self.seeded
        self.picture = Picture(tooltip=lab.caption).add_class("wb-picture")
        self.pinned, self.code, self.message, self.status = (widgets.HTML() for _ in range(4))
        self.links: list[Any] = []
        controls = [self._with_play(argument) for argument in self.controls]
        self.box = widgets.VBox(
            [
                _row("wb-controls", *controls),
                _row("wb-buttons", *self.buttons.values(), self.status, self.code, self.message),
                _row("wb-pictures", self.picture, self.pinned.add_class("wb-pinned")),
                widgets.HTML(f"<i>{as_html(lab.caption)}</i>{live_style(lab.name)}"),
            ]
        )
        for name in ("wb-live", f"wb-live-{lab.name}", "tex2jax_ignore", "mathjax_ignore"):
            self.box.add_class(name)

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
            self.picture.value = self.first_picture = png(drawn)
        except Exception as error:
            self._fail(error)
            records.show(
                {"text/plain": f"The lab could not be drawn. {_in_words(error)}"}
                | records.record("error", lab.name, None, message=_in_words(error))
            )
            return
        facts = {"settings": self.in_words(self.first), "code": lab.code(lab.first)}
        records.show(still("lab", lab.name, lab.caption, drawn, self.first_picture, HINT, **facts))

    def settings(self, state: State) -> dict[str, Any]:
        """The arguments for the lab's function."""
        controls = zip(self.lab.controls.items(), state.positions, strict=True)
        chosen = {argument: control.values[i] for (argument, control), i in controls}
        return self.lab.first | ({"seed": state.seed} if self.seeded else {}) | chosen

    def in_words(self, state: State) -> str:
        controls = zip(self.lab.controls.values(), state.positions, strict=True)
        words = [f"{control.label}: {control.names[i]}" for control, i in controls]
        return "; ".join(words + [f"seed: {state.seed}"] * self.seeded)

    def refresh(self) -> None:
        """Draw what the controls now say."""
        if not self.resetting:
            self.wanted = self._state()
            self._in_turn(self._draw, self.wanted)

    def pin(self) -> None:
        pinning = not self.pinned.value
        words = f"Pinned. {self.in_words(self.shown)}"
        picture = img(bytes(self.picture.value), words)
        self.pinned.value = f"{picture}<br><b>{as_html(words)}</b>" * pinning
        self.buttons["Pin"].description = "Unpin" if pinning else "Pin"

    def reseed(self) -> None:
        self.seed = (self.seed or 0) + 1
        self.refresh()

    def reset(self) -> None:
        self.resetting, self.seed = True, self.first.seed  # one picture, not one for each control
        for control, position in zip(self.controls.values(), self.first.positions, strict=True):
            control.index = position
        self.resetting = False
        if self.pinned.value:
            self.pin()
        self.refresh()

    def save(self) -> None:
        self._in_turn(self._offer_files, self.wanted)

    def show_code(self) -> None:
        showing = not self.code.value
        self.code.value = self._call() * showing
        self.buttons["Show code"].description = "Hide code" if showing else "Show code"

    def close(self) -> None:
        self.wanted = State((), None, -1)  # drops the work that is waiting
        self.remembered.cache_clear()
        for link in self.links:
            link.close()
        _close(self.box)

    def _state(self) -> State:
        positions = tuple(control.index for control in self.controls.values())
        return State(positions, self.seed, getattr(get_ipython(), "execution_count", 0))

    def _in_turn(self, work: Callable[[State], None], state: State) -> None:
        """Give work to the painter. It is skipped, or given up, once `state` is not wanted."""

        def report(share: float | None) -> None:
            if share is not None and state != self.wanted:
                raise CancelledError
            self._show_progress(share)

        def job() -> None:
            try:
                with progress(report):
                    if state == self.wanted:
                        work(state)
            except CancelledError:
                pass
            except Exception as error:
                self._fail(error)

        self.job = _painter.submit(job)

    def _draw(self, state: State) -> None:
        picture = (state == self.first and self.first_picture) or self.remembered(state)
        self.picture.value, self.shown, self.message.value = picture, state, ""
        if self.code.value:
            self.code.value = self._call()

    def _offer_files(self, state: State) -> None:
        """The links hold the files themselves, so they work on Binder too."""
        drawn = self.lab(**self.settings(state))
        files = {kind: b64encode(export(drawn, kind)).decode() for kind in FORMATS}
        self.message.value = "Download as " + " · ".join(
            f'<a download="{self.lab.name}.{kind}" '
            f'href="data:application/octet-stream;base64,{data}">{kind.upper()}</a>'
            for kind, data in files.items()
        )

    def _call(self) -> str:
        return f"<code>{as_html(self.lab.code(self.settings(self.shown)))}</code>"

    def _fail(self, error: Exception) -> None:
        words = f"These settings could not be drawn. {_in_words(error)}"
        self.message.value = f'<span role="alert">⚠ {as_html(words)}</span>'
        if records.strict():
            raise error

    def _show_progress(self, share: float | None) -> None:
        bar = f'<label>Training <progress value="{share or 0:.2f}"></progress></label>'
        self.status.value = "" if share is None else bar

    def _with_play(self, argument: str) -> Any:
        slider, control = self.controls[argument], self.lab.controls[argument]
        if not control.play:
            return slider
        play = widgets.Play(
            slider.index, max=len(control.values) - 1, interval=500, show_repeat=False
        )
        self.links.append(widgets.jslink((play, "value"), (slider, "index")))
        return widgets.Box([slider, play]).add_class("wb-player")


def _row(name: str, *parts: Any) -> Any:
    return widgets.Box(parts).add_class(name)


def _button(label: str, tooltip: str, action: Callable[[], None]) -> Any:
    button = widgets.Button(description=label, tooltip=tooltip)
    button.on_click(lambda _: action())
    return button


def _in_words(error: Exception) -> str:
    return str(error) if type(error) is ValueError else f"{type(error).__name__}: {error}"


def _close(widget: Any) -> None:
    looks = (getattr(widget, name, None) for name in ("layout", "style"))
    for part in filter(None, (*getattr(widget, "children", ()), *looks)):
        _close(part)
    widget.close()
