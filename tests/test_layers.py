"""Imports point only upwards, and the heavy packages load only when they are used."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "workbook"

# Each layer, and the packages that it and the layers after it may use.
LAYERS = {
    "common": {"numpy", "IPython"},
    "nn": set(),
    "optimizers": set(),
    "data": {"pandas", "openpyxl"},
    "experiments": {"scipy", "threadpoolctl"},
    "plots": {"matplotlib", "cycler", "PIL"},
    "teaching": {"ipywidgets", "traitlets"},
    "publishing": {"nbclient", "nbformat", "jupyter_client", "pptx", "markdown_it", "sphinx"},
    "cli": {"jupyterlab"},
}


def imports(node, inside=""):
    """Each imported module, with the function that imports it."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Import):
            yield from ((alias.name, inside) for alias in child.names)
        elif isinstance(child, ast.ImportFrom):
            yield from ((f"{child.module}.{alias.name}", inside) for alias in child.names)
        yield from imports(child, child.name if isinstance(child, ast.FunctionDef) else inside)


def forbidden(layer, source):
    above = list(LAYERS)[: list(LAYERS).index(layer) + 1]
    packages = set(sys.stdlib_module_names).union(*(LAYERS[name] for name in above))
    for module, function in imports(ast.parse(source)):
        package, _, rest = module.partition(".")
        target = rest.split(".")[0]
        if package != "workbook":
            allowed = package in packages
        elif target in LAYERS:  # a result may import plots as it shows itself, or saves its picture
            shows = function.startswith("_repr_") or function == "save"
            allowed = target in above or (target == "plots" and shows)
        else:  # exercises use the public names, as a student does
            allowed = "teaching" in above
        if not allowed:
            yield module


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_only_upwards(layer):
    files = list((PACKAGE / layer).rglob("*.py"))
    assert files
    assert [(f.name, m) for f in files for m in forbidden(layer, f.read_bytes())] == []


def test_the_check_sees_a_downward_import():
    source = "import torch\ndef f():\n    from workbook import plots"
    assert list(forbidden("nn", source)) == ["torch", "workbook.plots"]


def test_every_folder_is_a_layer():
    assert {file.parent.name for file in PACKAGE.glob("*/__init__.py")} == set(LAYERS)


def test_training_loads_no_heavy_package():
    program = (
        "import sys, workbook as wb; wb.Experiment(wb.datasets.penguins(), epochs=1).run(1);"
        "print(*sorted({'pandas', 'scipy', 'matplotlib', 'ipywidgets'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == []
