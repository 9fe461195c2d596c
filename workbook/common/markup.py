"""Any text as HTML, Markdown or LaTeX that shows just that text, whatever signs it holds."""

import re
import unicodedata
from html import escape

_LATEX = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    **{sign: "{" + sign + "}" for sign in "[]*`'"},  # options after \\, or halves of ligatures
    **{sign: f"${sign}$" for sign in "<>|"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    '"': r"\texttt{\char34}",
    "−": "$-$",
    "∞": r"$\infty$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "≈": r"$\approx$",
}


def as_html(text: object) -> str:
    """A dollar sign in a span of its own cannot open a formula in Jupyter."""
    return escape(str(text)).replace("$", "<span>$</span>")


def as_markdown(text: object) -> str:
    """One line, with a backslash before each sign that could mean something."""
    line = re.sub(r"[\\`*_\[\]<>|$&~#]", r"\\\g<0>", _one_line(text))
    return re.sub(r"^(\d*)([-+.)])(?= |$)", r"\1\\\2", line)  # what would start a list


def as_latex(text: object) -> str:
    """One line that needs no package. Other scripts than Latin and Greek are left as they are."""
    line = "".join(_LATEX.get(sign) or _greek(sign) or sign for sign in _one_line(text))
    return re.sub("-(?=-)", "-{}", line)  # two hyphens would become a dash


def _greek(sign: str) -> str:
    if not re.match("[α-ξπρσ-ωΓΔΘΛΞΠΣΦΨΩ]", sign):
        return ""
    name = unicodedata.name(sign).split()[-1].lower().replace("lamda", "lambda")
    return f"$\\{name.title() if sign.isupper() else name}$"


def _one_line(text: object) -> str:
    return " ".join(str(text).split())
