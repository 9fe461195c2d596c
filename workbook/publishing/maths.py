"""LaTeX as a line of Unicode, for slides and notes, which cannot typeset it."""

import re

from matplotlib.mathtext import get_unicode_index

_RAISED = dict(
    zip(
        "0123456789+−=()abcdefghijklmnoprstuvwxyzT⊤′*∗/",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀᵀ′∗∗ᐟ",
        strict=True,
    )
)
_LOWERED = dict(
    zip("0123456789+−=()aehijklmnoprstuvx,", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ,", strict=True)
)
_ACCENTS = {"bar": "\u0304", "overline": "\u0304", "hat": "\u0302", "tilde": "\u0303"}
_ACCENTS |= {"widehat": "\u0302", "dot": "\u0307", "vec": "\u20d7"}
_SPELLED = {"-": "−", "'": "′", "&": " ", "~": " ", r"\\": "; ", r"\!": "", r"\|": "‖"}
_SPELLED |= {r"\le": "≤", r"\ge": "≥", r"\dots": "…", r"\mid": "|", r"\cdot": "·", r"\sum": "Σ"}
_SPELLED |= dict.fromkeys((r"\lvert", r"\rvert"), "|") | dict.fromkeys((r"\lVert", r"\rVert"), "‖")
_SPELLED |= dict.fromkeys((r"\,", r"\;", r"\:", r"\quad", r"\qquad"), " ")
_WORDS = re.compile(r"\\(text(rm|bf|it|tt)?|operatorname|mbox)")
_SILENT = re.compile(
    r"\\(left|right|[bB]igg?[lr]?|math[a-z]+|boldsymbol|(no)?limits|\w+style|underbrace|boxed)"
)
_FUNCTION = re.compile(r"\\(sin|cos|tanh?|exp|ln|log|min|max|arg|lim)")


def in_unicode(latex: str) -> str:
    r"""`\Delta w = -\eta \frac{\partial E}{\partial w}` gives "Δw = −η ∂E/∂w"."""
    latex = re.sub(r"\\(begin|end|label|tag)\{[^}]*\}|\\(left|right)\.", "", latex)
    tokens = re.findall(r"\\[a-zA-Z]+(?: (?=[\w\\]))?|\\.|.", " ".join(latex.split()))
    tokens.reverse()
    text = ""
    while tokens:
        text += _next(tokens)
    return re.sub(r"(?<=\() | (?=[),;])", "", " ".join(text.split()))


def _next(tokens: list[str], words: bool = False) -> str:
    """Take one symbol, group or command with its arguments from the end of `tokens`."""
    spaced = tokens.pop()
    token, space = spaced.rstrip(), " " * spaced.endswith(" ")
    if token == "{":
        inside = ""
        while tokens and tokens[-1] != "}":
            inside += _next(tokens, words)
        del tokens[-1:]
        return inside
    if words and not token.startswith("\\"):
        return spaced
    if token in ("^", "_"):
        script = re.sub(r" (?!\w)|(?<!\w) ", "", " ".join(_argument(tokens).split()))
        small, otherwise = (_RAISED, "^({})") if token == "^" else (_LOWERED, "[{}]")
        fits = set(script) <= set(small)
        return "".join(small[c] for c in script) if fits else otherwise.format(script)
    if token in (r"\frac", r"\tfrac", r"\dfrac"):
        share = f"{_bracketed(_argument(tokens))}/{_bracketed(_argument(tokens))}"
        return f" {'½' if share == '1/2' else share} "
    if token == r"\sqrt":
        return f"√{_bracketed(_argument(tokens))}"
    if token[1:] in _ACCENTS:
        return _argument(tokens) + _ACCENTS[token[1:]]
    if _WORDS.fullmatch(token):
        return _argument(tokens, words=True)
    if _SILENT.fullmatch(token) or token == "}":
        return ""
    if _FUNCTION.fullmatch(token):
        return f" {token[1:]}{space}"
    symbol = _SPELLED[token] if token in _SPELLED else _symbol(token)
    # After a letter's command, a space only ends the command: "\Delta w" is Δw.
    letters = space and tokens and _is_letter(symbol) and _is_letter(_symbol(tokens[-1].strip()))
    return symbol if letters else symbol + space


def _is_letter(symbol: str) -> bool:
    return symbol.isalpha() or symbol in ("∂", "∇")


def _symbol(token: str) -> str:
    if not token.startswith("\\") or not token[1:].isalpha():
        return token[-1:].strip("\\")
    try:
        return chr(get_unicode_index(token))
    except ValueError:
        return f"{token[1:]} "


def _argument(tokens: list[str], words: bool = False) -> str:
    while tokens and tokens[-1] == " ":
        tokens.pop()
    return _next(tokens, words) if tokens else ""


def _bracketed(term: str) -> str:
    term = term.strip()
    return f"({term})" if re.search(r"[ +−/·]", term) else term
