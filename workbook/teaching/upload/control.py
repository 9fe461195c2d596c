"""A control that takes a file from the student's computer, reads it and studies it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from html import escape
from importlib.resources import files
from pathlib import Path
from uuid import uuid4

import ipywidgets as widgets

from workbook.common.markup import as_html
from workbook.common.progress import progress
from workbook.common.streams import base_seed
from workbook.data.dataset import Dataset
from workbook.data.summary import summary
from workbook.experiments.parting import parting
from workbook.reading import xlsx
from workbook.reading.cells import Name, several
from workbook.reading.files import Source, content_of
from workbook.reading.layout import Sheet
from workbook.reading.table import find_table, read_table
from workbook.study.study import study
from workbook.teaching import records
from workbook.teaching.lab_style import KEYS
from workbook.teaching.upload import choices, editor
from workbook.teaching.upload.choices import Options
from workbook.teaching.widget_versions import UploadedFile, output_of, uploaded_file

LAYOUT = ("header", "rows", "sheet", "sep", "encoding")  # the arguments that decide the columns

# As with a lab, a still stands in for the control wherever widgets do not run.
_HINT = """<p class="jupyter-only"><small>Choose Run → Run All Cells to get the upload control.
</small></p><style>
.jp-OutputArea:has(.wb-upload-still) .lm-Panel.jp-OutputArea-output:not(:has(*)) {display: none}
</style>"""
_LIVE = f"""<style>{editor.STYLE}
.wb-upload-still, .jp-OutputArea-child:has(.wb-upload-still) {{display: none}}
.wb-upload .widget-html-content {{line-height: 1.4; min-width: 0}}
.wb-upload th, .wb-upload td {{padding: 2px 16px 2px 0}}
.wb-upload p {{margin: 6px 0}}
.wb-upload code {{white-space: pre-wrap; overflow-wrap: anywhere}}
.wb-upload [role=alert] {{color: var(--jp-error-color0); font-weight: bold}}
</style>"""
_CURE = "Open “Change how it is read”, or give the argument to wb.upload(...)."
_last: list[Upload] = []  # so that running the cell again, as Run All does, keeps the upload


def upload(source: Source | None = None, target: Name | None = None, **options: object) -> Upload:
    """Show the control. Until a file is uploaded it holds `source`, or else the penguins.

    `target` and `options` go to `wb.read_table`. The control's `data` is the table as it shows it.
    """
    made = Upload(source, target, options, earlier=latest())
    for old in _last:
        old.box.close()
    _last[:] = [made]
    records.show(output_of(made.box))
    made._show_still()
    return made


def latest() -> Upload | None:
    """The control that was shown last in this kernel."""
    return _last[0] if _last else None


class Upload:
    """`data` is the table as the control shows it, `file` what it was read from, `options` how."""

    def __init__(
        self,
        source: Source | None = None,
        target: Name | None = None,
        options: Options | None = None,
        earlier: Upload | None = None,
    ) -> None:
        self.named = source
        self.given = choices.tidy({"target": target} | (options or {}))  # in the call
        self.uploaded: UploadedFile | None = None
        self._still_id = ""  # of the output that a saved notebook keeps
        self._names: list[str] = []  # of the table's columns
        self._listeners: list[Callable[[], None]] = []
        self._build()
        if earlier and _same_source(earlier.named, source):
            self.uploaded = earlier.uploaded
            self._read(_carried_over(earlier, self.given))
        else:
            self._read(self.given)

    def _build(self) -> None:
        label = "Upload a table, up to 10 MB"
        self.chooser = widgets.FileUpload(description=label, layout={"width": "auto"})
        self.editor = editor.Editor(self._choose)
        self.target = self.editor.target
        self.button = widgets.Button(description="Run the study", button_style="primary")
        self.reading, self.call, self.result = (widgets.HTML() for _ in range(3))
        controls = [self.chooser, self.target, self.button]
        row = widgets.Box(controls, layout={"flex_flow": "row wrap"})
        # A widget runs no <script>, but it does run the handler of a picture that fails to load.
        script = escape((files("workbook.teaching.upload") / "size_guard.js").read_text("utf-8"))
        guard = (
            f'<img src="data:," alt="" hidden onerror="{script}"><div class="wb-too-large"></div>'
        )
        parts = [self.editor.box, self.reading, self.call, self.result]
        self.box = widgets.VBox([row, widgets.HTML(guard + _LIVE), *parts])
        self.box.add_class("wb-upload").add_class("tex2jax_ignore").add_class("mathjax_ignore")
        self.chooser.observe(lambda change: self._receive(), "value")
        self.button.on_click(lambda _: self._study())

    @property
    def file(self) -> Source:
        """What the table is read from, in a form that `wb.read_table` takes."""
        if self.uploaded is not None:
            return self.uploaded
        if self.named is None:
            return Path(str(files("workbook.data.datasets") / "files" / "penguins.csv"))
        if hasattr(self.named, "seek"):  # an open file is read anew for each choice
            self.named.seek(0)
        return self.named

    @property
    def data(self) -> Dataset:
        """The table. If it could not be read, a ValueError says why."""
        if self._data is None:
            raise ValueError(f"The table could not be read. {self._fault}")
        return self._data

    def on_change(self, listener: Callable[[], None]) -> None:
        """Call `listener()` after each new file or choice."""
        self._listeners.append(listener)

    def stamp(self) -> None:
        """Say under the current cell which table the control holds now."""
        if self._data is not None:
            words = f"The table is {self._data.description}."
            records.show({"text/html": f"<p>{as_html(words)}</p>", "text/plain": words})

    def __repr__(self) -> str:
        return f"<upload of {self._title()}>"

    def _title(self) -> str:
        return self._file_name() or ("the bundled penguins" if self.named is None else "your table")

    def _file_name(self) -> str | None:
        if self.uploaded is not None:
            return self.uploaded["name"]
        return str(self.named) if isinstance(self.named, str | Path) else None

    def _receive(self) -> None:
        """The choices stay for a corrected file, which has the same columns, and for no other."""
        uploaded = uploaded_file(self.chooser)
        if uploaded is None:
            return
        self.uploaded = uploaded
        fresh = choices.tidy({"target": self.target.value} | self.given)
        kept = dict(self.options)
        if not uploaded["content"].startswith(xlsx.START):
            fresh.pop("sheet", None)
            kept.pop("sheet", None)
        # It may have been saved in another way, so first try it without the old header or encoding.
        anew = {
            name: value for name, value in kept.items() if name not in LAYOUT or name == "sheet"
        }
        anew |= {
            name: value for name, value in fresh.items() if name in LAYOUT and name not in anew
        }
        for options in (anew, kept):
            with suppress(ValueError):
                if self._table(options).names == self._names:
                    self._read(options)
                    return
        self._read(fresh, other_columns=True)

    def _table(self, options: Options) -> Sheet:
        """The table that `read_table` finds with these arguments."""
        hints = [*several(options.get("target", [])), *several(options.get("inputs", []))]
        return find_table(self.file, hints, options)

    def _choose(self, options: Options) -> None:
        changed = any(options.get(name) != self.options.get(name) for name in LAYOUT)
        self._read(options, other_columns=changed)

    def _read(self, options: Options, other_columns: bool = False) -> None:
        table: Sheet | None = None
        self._data: Dataset | None = None
        self._fault, sheets = "", []
        if self.uploaded is None and self.named is None:
            options = {"target": "body_mass_g"} | options
        try:
            content = content_of(self.file)
            if isinstance(content, bytes) and content.startswith(xlsx.START):
                sheets = [sheet.title for sheet in xlsx.worksheets(content)]
            table = self._table(options)
            self._names = table.names
            if len(sheets) > 1:  # so that no later choice can lead the reader to another sheet
                options = options | {"sheet": table.grid.sheet}
            if other_columns:
                options = choices.fitted(options, table)
            if "target" not in options:
                options = options | {"target": choices.likely_target(table)}
            self._data = read_table(self.file, **options)
        except (ValueError, OSError) as error:
            self._fault = str(error)
        self.options = options
        self.editor.show(table, sheets, options, self._data)
        self._show()
        for listener in self._listeners:
            listener()

    def _show(self) -> None:
        data, name = self._data, self._file_name()
        self.button.disabled, self.result.value = data is None, ""
        if data is None:
            shown = _alert(f"{self._fault} {_CURE}")
        else:
            shown = f"{summary(data).html()}<p>{as_html(parting(data).outlook)}</p>"
        self.reading.value = f"<p>Reading <b>{as_html(self._title())}</b></p>{shown}"
        call = choices.call(repr(name) if name else "table.file", self.options)
        self.call.value = f"<p>In code: <code>{as_html(call)}</code></p>"
        if self.uploaded is not None:
            self.call.value += "<p>To run that, put the file in the notebook's folder.</p>"
        if self._still_id:
            self._show_still()

    def _show_still(self) -> None:
        """Show the summary where widgets do not run, as in a saved notebook, or renew it there."""
        update, self._still_id = bool(self._still_id), self._still_id or uuid4().hex
        still = f'<div class="wb-upload-still">{self.reading.value}{_HINT}{KEYS}</div>'
        bundle = {"text/html": still, "text/plain": repr(self)}
        records.show(bundle, display_id=self._still_id, update=update)

    def _study(self) -> None:
        def show(share: float | None) -> None:
            bar = f'<progress value="{share or 0:.2f}"></progress>'
            self.result.value = f"<label>Training {bar}</label>"

        if self._data is None:
            return
        show(0)
        shown = ""
        try:
            with progress(show):
                result = study(self._data, seed=base_seed())
            shown = result._repr_mimebundle_()["text/html"]
        except ValueError as error:
            shown = _alert(str(error))
        except KeyboardInterrupt:
            shown = _alert("The study was interrupted.")
        finally:
            self.result.value = shown


def _same_source(one: Source | None, other: Source | None) -> bool:
    if isinstance(one, str | Path) and isinstance(other, str | Path):
        return Path(one) == Path(other)
    return one is other


def _carried_over(earlier: Upload, given: Options) -> Options:
    """The choices in the earlier control stand, except where the call has been edited since."""
    edited = {
        n for n in (*earlier.given, *given) if repr(earlier.given.get(n)) != repr(given.get(n))
    }
    kept = {name: value for name, value in earlier.options.items() if name not in edited}
    return kept | {name: value for name, value in given.items() if name in edited}


def _alert(words: str) -> str:
    return f'<p role="alert">⚠ {as_html(words)}</p>'
