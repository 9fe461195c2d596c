"""The rules, a file for each chapter. Each has the id of its chapter's claim."""

import pkgutil
from difflib import get_close_matches
from importlib import import_module

from workbook.atlas.contest import REGISTERED, Rule

for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

RULES: dict[str, Rule] = {
    rule.id: rule for rule in sorted(REGISTERED, key=lambda rule: rule.chapter or 0)
}


def find(rule: str | Rule) -> Rule:
    """A rule by its id. A `Rule` of your own stands for itself."""
    if isinstance(rule, Rule):
        return rule
    if rule not in RULES:
        near = get_close_matches(str(rule), RULES, n=1)
        hint = f"Did you mean {near[0]!r}?" if near else "`workbook atlas` lists them."
        raise ValueError(f"The atlas has no rule {rule!r}. {hint}")
    return RULES[rule]
