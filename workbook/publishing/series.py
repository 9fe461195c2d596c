"""The labs and controls that `--series` names, checked before any chapter is run."""

import ast
from collections.abc import Mapping, Sequence
from pathlib import Path

from workbook.common import checks
from workbook.publishing.execute import read


def parse(wanted: Sequence[str]) -> list[tuple[str, str]]:
    pairs = []
    for text in dict.fromkeys(wanted):
        lab, _, argument = text.partition(":")
        if not lab or not argument:
            raise ValueError("Give --series a lab's name and an argument, as in rprop-race:rate.")
        pairs.append((lab, argument))
    return pairs


def check(series: Sequence[tuple[str, str]], labs: Mapping[str, Sequence[str]]) -> None:
    """`labs` has the arguments that each lab's controls set."""
    for lab, argument in series:
        if not labs:
            raise ValueError(f"--series names the lab {lab!r}, but these chapters have no lab.")
        checks.one_of("lab", lab, labs)
        checks.one_of(f"control of {lab}", argument, labs[lab])


def labs_in_source(notebooks: Sequence[Path]) -> dict[str, list[str]] | None:
    """Each lab with its arguments, or None if only running the notebooks can tell."""
    labs: dict[str, list[str]] = {}
    for path in notebooks:
        for cell in read(path).cells:
            if cell.cell_type != "code":
                continue
            lines = cell.source.splitlines()
            try:
                tree = ast.parse("\n".join(s for s in lines if not s.startswith("%matplotlib")))
            except SyntaxError:  # such as %run
                return None
            for node in ast.walk(tree):
                if _imports_from(node, path.parent):
                    return None
                if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] == "lab":
                    name, arguments = node.args[:1], [keyword.arg for keyword in node.keywords]
                    if not name or not isinstance(name[0], ast.Constant) or None in arguments:
                        return None
                    controls = [k.arg for k in node.keywords if not isinstance(k.value, ast.Dict)]
                    labs.setdefault(str(name[0].value), []).extend(map(str, controls))
    return labs


def _imports_from(node: ast.AST, folder: Path) -> bool:
    """Whether this imports a module in the folder, which may have labs of its own."""
    if isinstance(node, ast.Import):
        modules = [alias.name for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        modules = [node.module or ""]
    else:
        return False
    tops = {module.split(".")[0] for module in modules} - {"workbook"}
    return any((folder / f"{top}.py").is_file() or (folder / top).is_dir() for top in tops)
