"""Imports point only upwards and never in a circle, and heavy packages load only when used."""

import ast
import graphlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "workbook"

# Each layer, and the packages that it and the layers after it may use.
LAYERS = {
    "common": {"numpy", "_typeshed", "IPython", "pylatexenc"},
    "nn": set(),
    "optimizers": set(),
    "data": set(),
    "training": set(),
    "fast": {"threadpoolctl"},
    "guards": set(),
    "analysis": {"scipy"},
    "experiments": {"sklearn"},
    "plots": {"matplotlib", "cycler", "PIL"},
    "atlas": set(),
    "reading": {"pandas", "openpyxl"},
    "study": set(),
    "teaching": {"ipywidgets", "traitlets", "markdown_it", "mdit_py_plugins", "latex2mathml"},
    "book": set(),
    "publishing": {
        *(
            "nbclient",
            "nbformat",
            "nbconvert",
            "jupyter_client",
            "nbgrader",
            "nbconvert",
            "filelock",
        ),
        *("pptx", "pypandoc", "sphinx", "docutils"),
    },
    "cli": {"jupyterlab"},
}
BY_STRING = r"(^|\.)(import_module|__import__|resolve_name)$"
SMALL_LIBRARY = list(LAYERS)[:5]


def imports(node, inside=""):
    """Each imported module, with the function that imports it. A string may name one too."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Import):
            yield from ((alias.name, inside) for alias in child.names)
        elif isinstance(child, ast.ImportFrom):
            yield from ((f"{child.module}.{alias.name}", inside) for alias in child.names)
        elif isinstance(child, ast.Call) and re.search(BY_STRING, ast.unparse(child.func)):
            name = child.args[0]
            if isinstance(name, ast.Constant):
                yield name.value, inside
            elif not ast.unparse(name).startswith("f'{__name__}."):  # a folder loads its own files
                yield "a module whose name is worked out", inside
        if isinstance(child, ast.FunctionDef):
            yield from imports(child, child.name)
        elif isinstance(child, ast.If) and ast.unparse(child.test) == "TYPE_CHECKING":
            yield from imports(child, "TYPE_CHECKING")
        else:
            yield from imports(child, inside)


def forbidden(layer, source):
    above = list(LAYERS)[: list(LAYERS).index(layer) + 1]
    packages = set(sys.stdlib_module_names).union(*(LAYERS[name] for name in above))
    for module, function in imports(ast.parse(source)):
        package, _, rest = module.partition(".")
        target = rest.split(".")[0]
        if package == "pandas" and function in ("to_frame", "TYPE_CHECKING"):
            allowed = True
        elif package != "workbook":
            allowed = package in packages
        elif target in LAYERS:
            allowed = target in above
        else:  # exercises and rules use the public names, as a student does
            allowed = "atlas" in above
        if not allowed:
            yield module


def circle_in(sources):
    """Modules that import each other in a circle, if there are any."""
    graph = {}
    for name, source in sources.items():
        modules = (module for module, _ in imports(ast.parse(source)))
        found = {module if module in sources else module.rpartition(".")[0] for module in modules}
        graph[name] = found & set(sources)
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return []


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_only_upwards(layer):
    files = list((PACKAGE / layer).rglob("*.py"))
    assert files
    assert [(f.name, m) for f in files for m in forbidden(layer, f.read_bytes())] == []


def test_no_files_import_each_other_in_a_circle():
    sources = {
        ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
        for file in PACKAGE.rglob("*.py")
    }
    del sources["workbook"]  # the front door offers every layer, and exercises come in by it
    assert circle_in({name: file.read_bytes() for name, file in sources.items()}) == []


def test_the_checks_see_a_downward_import_and_a_circle():
    source = "import torch\ndef f():\n    from workbook import plots"
    assert list(forbidden("nn", source)) == ["torch", "workbook.plots"]
    source = "import_module('workbook.plots'); __import__(name); import_module(f'{__name__}.a')"
    assert list(forbidden("nn", source)) == ["workbook.plots", "a module whose name is worked out"]
    assert list(forbidden("nn", "if TYPE_CHECKING:\n import workbook.fast")) == ["workbook.fast"]
    assert circle_in({"p.a": "import_module('p.b')", "p.b": "import p.a"})
    assert circle_in({"p.a": "from p import b", "p.b": "if TYPE_CHECKING:\n from p.a import A"})


def test_every_folder_is_a_layer():
    assert {file.parent.name for file in PACKAGE.glob("*/__init__.py")} == set(LAYERS)


def test_training_loads_no_heavy_package():
    program = (
        "import sys, workbook as wb; wb.Experiment(wb.datasets.penguins(), epochs=1).run(1);"
        "heavy = {'pandas', 'scipy', 'matplotlib', 'ipywidgets', 'sklearn'};"
        "print(*sorted(heavy & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == []


def test_the_manual_lists_the_layers_in_this_order():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    assert re.findall(r"^\|[^|]*\| `(\w+)` \|", page, re.MULTILINE) == list(LAYERS)


def test_the_small_library_trains_with_every_other_folder_taken_away(tmp_path):
    for folder in SMALL_LIBRARY:
        shutil.copytree(PACKAGE / folder, tmp_path / "workbook" / folder)
    (tmp_path / "workbook" / "__init__.py").touch()
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    program = re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0]
    program += "import workbook; print(workbook.__file__)"
    here = os.environ | {"PYTHONPATH": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=here)
    accuracy, file = printed.decode().splitlines()
    assert Path(file).parent.samefile(tmp_path / "workbook")
    assert float(accuracy) > 0.95


@pytest.mark.parametrize(
    ("program", "needed", "slow"),
    [
        ("from workbook.cli import main; main(['claims', 'README.md'])", "jsonschema", "lark"),
        ("import workbook as wb; wb.check('rprop-frozen', 'b')", "ipywidgets", "matplotlib"),
    ],
    ids=["a command", "marking an answer"],
)
def test_a_slow_package_is_not_loaded_without_need(program, needed, slow):
    command = [sys.executable, "-c", f"{program}; import sys; print(*sys.modules)"]
    loaded = subprocess.check_output(command, cwd=ROOT, text=True).split()
    assert needed in loaded and slow not in loaded


IMPORTING = """
import builtins, codecs, importlib, logging, os, pkgutil, random, signal, sys, threading, warnings
import ipywidgets, matplotlib, matplotlib.figure, numpy, pandas, scipy.stats
try:
    import sklearn  # it sets environment variables of its own
except ImportError:
    pass

def outside():
    return {
        "streams": [(id(s), s.encoding, s.errors) for s in (sys.stdout, sys.stderr)],
        "hooks": (sys.displayhook, sys.excepthook, signal.getsignal(signal.SIGINT)),
        "environment": (dict(os.environ), os.getcwd(), set(vars(builtins))),
        "path": [p for p in sys.path if "setuptools" not in p],  # nbgrader loads that
        "logging": (logging.root.level, list(logging.root.handlers)),
        "threads": threading.active_count(),
        "numpy": (numpy.geterr(), numpy.get_printoptions(), repr(numpy.random.get_state())),
        "random": random.getstate(),
        "matplotlib": (dict.copy(matplotlib.rcParams), list(matplotlib.colormaps)),
        "figures": set(vars(matplotlib.figure.Figure)),
    }

def ours(function, calls):
    def noting(*arguments, **settings):
        if sys._getframe(1).f_globals["__name__"].startswith("workbook"):
            calls.append(function.__name__)
        return function(*arguments, **settings)
    return noting

calls = []
for module, name in [(codecs, "register"), (codecs, "register_error"),
                     (warnings, "filterwarnings"), (warnings, "simplefilter")]:
    setattr(module, name, ours(getattr(module, name), calls))
before = outside()
import workbook
for module in pkgutil.walk_packages(workbook.__path__, "workbook."):
    if not module.name.endswith("__main__"):
        try:
            importlib.import_module(module.name)
        except ImportError as error:  # an optional package, such as nbgrader or scikit-learn
            assert not (error.__cause__ or error).name.startswith("workbook")
after = outside()
print(*calls, *(name for name in before if before[name] != after[name]))
"""


def test_importing_changes_nothing_outside_the_package():
    narrow_console = os.environ | {"PYTHONIOENCODING": "cp1252"}
    changed = subprocess.check_output([sys.executable, "-c", IMPORTING], env=narrow_console)
    assert changed.split() == []
