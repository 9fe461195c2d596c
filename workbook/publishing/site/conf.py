"""Sphinx's settings for the web book, and what it does with the links in a chapter."""

import re
from functools import cache
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

project = html_title = "Training small neural networks"
extensions = ["myst_nb", "sphinx-mathjax-offline"]
exclude_patterns = ["extra", "static"]
smartquotes = False  # titles come out as typed

nb_execution_mode = "off"
nb_output_stderr = "remove"  # warnings name files on the lecturer's machine
nb_merge_streams = True
nb_code_prompt_show, nb_code_prompt_hide = "Show the code", "Hide the code"
myst_enable_extensions = ["amsmath", "dollarmath", "html_image", "strikethrough"]
myst_dmath_allow_space = myst_dmath_allow_digits = False  # "$5 or $6" is money
myst_dmath_double_inline = True
myst_all_links_external = True  # left to `_follow_links`

html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "navbar_persistent": [],  # a second search button
    "footer_content_items": [],
}
html_context = {"default_mode": "auto"}
html_static_path, html_css_files = ["static"], ["book.css"]
html_extra_path = ["extra"]
html_copy_source = html_use_index = False
html_show_search_summary = False  # it fetches each page, which a browser refuses from a disk

_HTML_LINK = r'(?s)<a href="([^"]*)">(.*?)</a>'


def setup(app: Any) -> None:
    app.add_config_value("link_targets", {}, "env")
    app.connect("doctree-resolved", _follow_links)


def _follow_links(app: Any, tree: Any, here: str) -> None:
    """A link to a notebook leads to its page. One to anything that the site lacks is just text."""
    for link in _all(tree, "reference"):
        if link.get("internal") or "refuri" not in link:
            continue
        if address := _on_site(app, here, link["refuri"]):
            link["internal"], link["refuri"] = not urlsplit(address).netloc, address
        else:
            link.parent.replace(link, link.children)

    def followed(found: re.Match[str]) -> str:
        address = _on_site(app, here, found[1])
        return f'<a href="{address}">{found[2]}</a>' if address else found[2]

    for raw in _all(tree, "raw"):  # the HTML that cells show has links too
        for text in list(raw.children):
            raw.replace(text, type(text)(re.sub(_HTML_LINK, followed, text)))


def _on_site(app: Any, here: str, link: str) -> str | None:
    address = urlsplit(link)
    if address.scheme or address.netloc:
        return link
    file = PurePosixPath(unquote(address.path)).name
    if not (target := app.config.link_targets.get(file) if file else here):
        return None
    anchor = address.fragment and _anchor(app.env, target, unquote(address.fragment))
    return app.builder.get_relative_uri(here, target) + anchor


@cache
def _anchor(environment: Any, page: str, wanted: str) -> str:
    """The place on a page that Jupyter calls `wanted`: a claim's id, or a heading's words."""
    tree = environment.get_doctree(page)
    if any(f' id="{wanted}"' in raw.astext() for raw in _all(tree, "raw")):
        return f"#{wanted}"
    headed = (s for s in _all(tree, "section") if _letters(s[0].astext()) == _letters(wanted))
    return next((f"#{section['ids'][0]}" for section in headed), "")


def _all(tree: Any, tag: str) -> list[Any]:
    return [node for node in tree.findall() if node.tagname == tag]


def _letters(words: str) -> str:
    return re.sub(r"\W", "", words).casefold()
