"""An executed chapter made fit for a reader who has no kernel."""

import copy
import re
from base64 import b64decode
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from nbformat.v4 import new_markdown_cell, new_notebook

from workbook.common.table import as_html
from workbook.publishing.execute import Executed
from workbook.publishing.outline import outline
from workbook.publishing.prose import CODE, MATHS, blocks, literal
from workbook.teaching.checking import NOT_ATTEMPTED
from workbook.teaching.lab_style import HINT
from workbook.teaching.records import MIME

WIDGET = "application/vnd.jupyter.widget-view+json"
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
_PYTHON = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3", "file_extension": ".py"},
}


def page_name(notebook: Path) -> str:
    return "chapters/" + re.sub(r"[^\w-]", "-", notebook.stem)


def page(chapter: Executed, source: Path, binder_link: str, solutions: bool) -> Any:
    """The notebook that Sphinx gets. Its pictures are written into the folder `source`."""
    known = {record["name"]: record for record in chapter.records("solution")}
    cells = []
    # With solutions, the last cell is the one that recorded them.
    for cell in copy.deepcopy(chapter.notebook.cells[: -1 if solutions else None]):
        if "solution" in cell.metadata.get("tags", ()) and not solutions:
            continue
        if cell.cell_type == "markdown":
            cell.source = _with_pictures(_as_typed(cell.source), cell, chapter.path.parent, source)
            cells.append(cell)
        elif cell.cell_type == "code" and cell.source.strip() not in ("", "wb.scoreboard()"):
            found = [output.get("data", {}).get(MIME, {}) for output in cell.outputs]
            names = [record["name"] for record in found if record.get("kind") == "exercise"]
            gives_away = re.search(r"\b(wb|workbook)\.solution\(", cell.source) and not solutions
            cell.outputs = [o for o in cell.outputs if not gives_away and _make_still(o, source)]
            drawing = cell.source.lstrip().startswith(("@wb.figure", "@wb.lab"))
            cell.metadata["tags"] = list(
                {*cell.metadata.get("tags", ()), *["hide-input"] * drawing}
            )
            cells += [cell, *(_solution(known[name]) for name in names if name in known)]
    prose = blocks(new_notebook(cells=cells[:1]))
    if not (prose and prose[0].kind == "title" and cells[0].source.lstrip().startswith("# ")):
        cells.insert(0, new_markdown_cell(f"# {literal(outline(chapter).title)}"))
    title, _, rest = cells[0].source.lstrip().partition("\n")
    cells[0].source = f"{title}\n\n{binder_link}\n{rest}"
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    return new_notebook(cells=cells, metadata=_PYTHON)


def _make_still(output: Any, source: Path) -> bool:
    """Turn an output into what needs no kernel. Returns whether anything is left of it."""
    if "data" not in output:
        return True
    data, record = output.data, output.data.pop(MIME, {})
    if WIDGET in data:
        return False
    if html := data.get("text/html"):
        if record.get("state") == NOT_ATTEMPTED:  # "run the cell again" is no use here
            html = re.sub("<p>.*?</p>", "", html, count=1)
        settings = as_html(record.get("settings", ""))
        html = html.replace(HINT, f"<p><small>A still of the lab. {settings}</small></p>")
        data["text/html"] = re.sub(
            r"data:image/png;base64,([\w+/=]+)",
            lambda found: "../" + _store(b64decode(found[1]), ".png", source / "extra"),
            html,
        )
    return any(data.values())


def _solution(record: dict[str, Any]) -> Any:
    code = f"````python\n{record['code'].rstrip()}\n````"
    return new_markdown_cell(
        f"<details><summary>Solution</summary>\n\n{code}\n\n{literal(record['why'])}\n\n</details>"
    )


def _as_typed(markdown: str) -> str:
    """In a heading, "<" is a character and opens no tag."""

    def escaped(found: re.Match[str]) -> str:
        if not found["heading"]:
            return found[0]
        return re.sub(rf"{CODE}|\\.|{MATHS}|<", lambda m: "\\<" if m[0] == "<" else m[0], found[0])

    return re.sub(rf"(?P<heading>^#+ .*)|{CODE}", escaped, markdown, flags=re.MULTILINE)


def _with_pictures(markdown: str, cell: Any, beside: Path, source: Path) -> str:
    """Take along the pictures that a cell shows. One on the web becomes a link, to stay offline."""

    def taken(found: re.Match[str]) -> str:
        if not (address := found["file"] or found["src"]):
            return found[0]
        words, file = found["alt"] or "picture", beside / unquote(address)
        attached = cell.get("attachments", {}).get(unquote(address).removeprefix("attachment:"))
        if address.startswith("data:"):
            return found[0]
        if file.suffix.lower() not in PICTURES or not (attached or file.is_file()):
            return f"[{words}]({address})" if address.startswith("http") else words
        content = b64decode(next(iter(attached.values()))) if attached else file.read_bytes()
        return found[0].replace(address, "/" + _store(content, file.suffix, source))

    picture = r"!\[(?P<alt>[^\]]*)\]\((?P<file>[^)\s]+)[^)]*\)"
    tag = r"""<img\s[^>]*?src=["'](?P<src>[^"']+)[^>]*>"""
    return re.sub(f"{CODE}|{picture}|{tag}", taken, markdown)


def _store(content: bytes, suffix: str, folder: Path) -> str:
    name = f"pictures/{sha256(content).hexdigest()[:16]}{suffix}"
    (folder / "pictures").mkdir(exist_ok=True)
    (folder / name).write_bytes(content)
    return name
