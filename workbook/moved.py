"""Modules that have moved. A pickle names the module of each class, so old names still import."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "workbook.data.reading": "workbook.own_data.reading",
    "workbook.experiments.advice": "workbook.own_data.advice",
    "workbook.experiments.cost": "workbook.training.cost",
    "workbook.experiments.monitor": "workbook.training.monitor",
    "workbook.experiments.prepared": "workbook.data.prepared",
    "workbook.experiments.stats": "workbook.analysis.stats",
    "workbook.experiments.stopping": "workbook.training.stopping",
    "workbook.experiments.study": "workbook.own_data.study",
    "workbook.teaching.evidence": "workbook.analysis.evidence",
}


class Forwarder:
    """Python asks this for a module that it cannot find."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MOVED[module.__name__])


def forward_old_names() -> None:
    sys.meta_path.append(Forwarder())
