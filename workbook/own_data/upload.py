"""A control that takes a file from the student's computer, reads it and studies it."""

from __future__ import annotations

from importlib.resources import files
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from workbook.common.progress import progress
from workbook.common.streams import base_seed
from workbook.common.table import as_html
from workbook.data.dataset import Dataset
from workbook.data.summary import summary
from workbook.own_data.reading.table import column_names, read_table
from workbook.own_data.study import study
from workbook.teaching import records

# As with a lab, a still stands in for the control wherever widgets do not run.
_HINT = """<p><small>Run the cell above to get the upload control.</small></p><style>
.jp-OutputArea:has(.wb-upload-still) .lm-Panel.jp-OutputArea-output:not(:has(*)) {display: none}
</style>"""
_LIVE = """<style>
.wb-upload-still, .jp-OutputArea-child:has(.wb-upload-still) {display: none}
.wb-upload .widget-html-content {line-height: 1.4}
.wb-upload th, .wb-upload td {padding: 2px 16px 2px 0}
.wb-upload p {margin: 6px 0}
.wb-upload [role=alert] {color: var(--jp-error-color0); font-weight: bold}
</style>"""
_last: list[Upload] = []  # so that running the cell again, as Run All does, keeps the upload


def upload(source: Any = None, target: Any = None, **options: Any) -> Upload:
    """Show the control. Until a file is uploaded it holds `source`, or else the penguins.

    `options` go to `wb.read_table`.
    """
    uploaded = None
    if _last and _last[0].named is source:
        uploaded = _last[0].uploaded
        target = _last[0].target.value if target is None else target
    for old in _last:
        old.box.close()
    _last[:] = [made := Upload(source, uploaded, target, options)]
    records.show(made.box._repr_mimebundle_() | {"text/plain": ""})
    still = f'<div class="wb-upload-still">{made.reading.value}{_HINT}</div>'
    records.show({"text/html": still, "text/plain": repr(made)})
    return made


class Upload:
    """`data` is the table as the control shows it, and `file` is what it was read from."""

    def __init__(self, named: Any, uploaded: Any, target: Any, options: dict[str, Any]) -> None:
        self.named, self.uploaded, self.options = named, uploaded, options
        # Jupyter drops a larger message without a word, so the kernel cannot refuse it.
        label = "Upload a table, up to 10 MB"
        self.chooser = widgets.FileUpload(description=label, layout={"width": "auto"})
        self.target = widgets.Dropdown(description="Target")
        self.button = widgets.Button(description="Run the study", button_style="primary")
        self.reading, self.result = widgets.HTML(), widgets.HTML()
        controls = [self.chooser, self.target, self.button]
        row = widgets.Box(controls, layout={"flex_flow": "row wrap"})
        self.box = widgets.VBox([row, self.reading, self.result, widgets.HTML(_LIVE)])
        self.box.add_class("wb-upload").add_class("tex2jax_ignore").add_class("mathjax_ignore")
        self._open(target)
        self.chooser.observe(self._receive, "value")
        self.target.observe(lambda _: None if self._opening else self._read(), "value")
        self.button.on_click(lambda _: self._study())

    @property
    def file(self) -> Any:
        if self.uploaded is not None:
            return self.uploaded
        bundled = files("workbook.data.datasets") / "files" / "penguins.csv"
        if hasattr(self.named, "seek"):  # an open file is read anew for each target
            self.named.seek(0)
        return bundled if self.named is None else self.named

    @property
    def data(self) -> Dataset:
        if self._data is None:
            raise ValueError(f"The table could not be read. {self._fault}")
        return self._data

    def __repr__(self) -> str:
        return f"<upload of {self._name()}>"

    def _name(self) -> str:
        if self.uploaded is not None:
            return self.uploaded["name"]
        if self.named is None:
            return "the bundled penguins"
        return str(self.named) if isinstance(self.named, str | Path) else "your table"

    def _receive(self, change: Any) -> None:
        if change.new:
            self.uploaded = dict(change.new[0])
            self._open(self.target.value, keep_unknown=False)

    def _open(self, target: Any, keep_unknown: bool = True) -> None:
        """Offer the file's columns as targets, and read it."""
        if target is None and self.uploaded is None and self.named is None:
            target = "body_mass_g"
        self._opening = True  # one reading will do for both changes to the menu
        try:
            self.target.options = ()
            self.target.options = names = column_names(self.file, target, **self.options)
            if target is None or (target not in names and not keep_unknown):
                target = names[-1]
            elif (target := str(target)) not in names:  # in another spelling, or a mistake
                target = read_table(self.file, target, **self.options).target
            self.target.value = target
        except (ValueError, OSError) as error:
            self.target.index = None
            self._put(None, error)
        else:
            self._read()
        finally:
            self._opening = False

    def _read(self) -> None:
        try:
            self._put(read_table(self.file, self.target.value, **self.options), None)
        except (ValueError, OSError) as error:
            self._put(None, error)

    def _put(self, data: Dataset | None, fault: Exception | None) -> None:
        self._data, self._fault = data, fault
        self.button.disabled, self.result.value = data is None, ""
        cure = "Options go into wb.upload(...) above. Running that cell again keeps the file."
        shown = _alert(f"{fault} {cure}") if data is None else summary(data).html()
        self.reading.value = f"<p>Reading <b>{as_html(self._name())}</b></p>{shown}"

    def _study(self) -> None:
        def show(share: float | None) -> None:
            bar = f'<progress value="{share or 0:.2f}"></progress>'
            self.result.value = f"<label>Training {bar}</label>"

        show(0)
        try:
            with progress(show):
                result = study(self.data, seed=base_seed())
            self.result.value = result._repr_mimebundle_()["text/html"]
        except ValueError as error:
            self.result.value = _alert(str(error))


def _alert(words: str) -> str:
    return f'<p role="alert">⚠ {as_html(words)}</p>'
