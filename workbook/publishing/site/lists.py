"""The pages that list things: the contents, and the claims."""

from collections.abc import Sequence
from urllib.parse import quote

from workbook.publishing.execute import Executed
from workbook.publishing.outline import outline
from workbook.publishing.prose import literal
from workbook.publishing.site.page import page_name
from workbook.teaching.claims import LOOKS

_CONTENTS = """# Contents

How small neural networks are trained in practice, thirty runs at a time. Here every lab is a
still picture. To move its controls, run the chapter in Jupyter.

| Chapter | Question |
|---|---|
{rows}

```{{toctree}}
:hidden:
:caption: Chapters
{chapters}
```

```{{toctree}}
:caption: Look it up
:maxdepth: 1
{others}
```
"""
_CLAIMS = """# Claims and verdicts

Every rule of thumb that the chapters put to the test, with the verdict that the experiment gave
when this site was built. Follow a claim's name to its evidence.
"""


def contents(book: Sequence[Executed], other_pages: Sequence[str]) -> str:
    rows = [
        f"| [{literal(lecture.title)}]({quote(chapter.path.name)}) | {literal(lecture.question)} |"
        for chapter, lecture in zip(book, map(outline, book), strict=True)
    ]
    return _CONTENTS.format(
        rows="\n".join(rows),
        chapters="".join(f"\n{page_name(chapter.path)}" for chapter in book),
        others="".join(f"\n{name}" for name in other_pages),
    )


def claims(book: Sequence[Executed]) -> str:
    lines = [_CLAIMS]
    for chapter in book:
        if found := chapter.records("claim"):
            lines += [f"\n## {literal(outline(chapter).title)}\n"]
            lines += ["| Claim | Statement | Verdict |", "|---|---|---|"]
        for claim in found:
            name = f"[{literal(claim['name'])}]({quote(chapter.path.name)}#{claim['name']})"
            verdict = f"{LOOKS[claim['verdict']][0]}\u00a0{claim['verdict']}"
            lines += [f"| {name} | {literal(claim['statement'])} | {verdict} |"]
    return "\n".join(lines) + "\n"
