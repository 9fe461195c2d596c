"""Links that start a repository on Binder."""

import re
from pathlib import Path
from urllib.parse import quote, urlsplit


def check(repo: str) -> None:
    address = urlsplit(repo)
    if address.scheme not in ("http", "https") or "/" not in address.path.strip("/"):
        raise ValueError(
            f"--repo cannot be {repo!r}. Give an address such as https://github.com/you/course."
        )
    if "@" in address.netloc:
        raise ValueError("--repo would be published with the login in it. Leave that part out.")


def link(repo: str | None, notebook: Path | None = None) -> str:
    """A line of Markdown that opens the repository, at a notebook if one is given."""
    if not repo:
        return ""
    github = re.fullmatch(
        r"https?://(?:www\.)?github\.com/([^/]+/[^/]+?)(?:\.git)?(?:/tree/(.+?))?/?", repo
    )
    source = f"gh/{quote(github[1])}" if github else f"git/{quote(repo, safe='')}"
    branch = quote(github and github[2] or "HEAD", safe="")
    address = f"https://mybinder.org/v2/{source}/{branch}"
    if notebook is None:
        return f"[Run the workbook on Binder]({address})\n"
    place = quote(f"lab/tree/{quote(_in_repository(notebook))}")
    return f"[Run this chapter on Binder]({address}?urlpath={place})\n"


def _in_repository(notebook: Path) -> str:
    """A notebook's path in its git checkout. Any other is taken to be in chapters/."""
    root = next((folder for folder in notebook.parents if (folder / ".git").exists()), None)
    if root is None or "site-packages" in notebook.parts:
        return f"chapters/{notebook.name}"
    return notebook.relative_to(root).as_posix()
