"""A lab's controls. Each offers a few values, so that a setting can be met again, and tested."""

from collections.abc import Iterable, Mapping
from typing import Any

import ipywidgets

from workbook.experiments.report import label_of


class Choice:
    """A menu of `values`, given as a list or as {label: value}."""

    play = False

    def __init__(self, label: str, values: Iterable[Any] | Mapping[str, Any]) -> None:
        self.label = label
        pairs = values.items() if isinstance(values, Mapping) else ((v, v) for v in values)
        options = [(label_of(name), value) for name, value in pairs]
        if not options:
            raise ValueError(f"The control {label!r} has no values. Give it a list of them.")
        self.names, self.values = map(list, zip(*options, strict=True))

    def index(self, value: Any) -> int:
        if value not in self.values:
            raise ValueError(
                f"The control {self.label!r} cannot start at {value!r}. "
                f"Give its argument one of {self.values} as default."
            )
        return self.values.index(value)

    def worth_testing(self) -> list[Any]:
        """Every option."""
        return self.values

    def widget(self, index: int) -> Any:
        return ipywidgets.Dropdown(**self._looks(index))

    def _looks(self, index: int) -> dict[str, Any]:
        return {
            "options": [(name, position) for position, name in enumerate(self.names)],
            "index": index,
            "description": self.label,
            "tooltip": self.label,
        }


class Slider(Choice):
    """A slider over `values`. With `play=True`, a button steps through them."""

    def __init__(
        self, label: str, values: Iterable[Any] | Mapping[str, Any], play: bool = False
    ) -> None:
        super().__init__(label, values)
        self.play = play

    def worth_testing(self) -> list[Any]:
        """Both ends."""
        return [self.values[0], self.values[-1]]

    def widget(self, index: int) -> Any:
        return ipywidgets.SelectionSlider(continuous_update=False, **self._looks(index))
