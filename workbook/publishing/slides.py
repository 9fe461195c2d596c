"""Which slides a chapter gets, and what goes into their notes."""

from base64 import b64decode

from workbook.publishing.deck import SMALLEST, Deck, Text
from workbook.publishing.execute import Executed
from workbook.publishing.outline import Exhibit, outline

LIVE = "The next slide has only the lab's first settings. To answer the question, run the lab."
CHOICES = "Does it hold or fail? Does it depend? Or is the difference too small to matter?"


def fill(deck: Deck, chapter: Executed, seed: int) -> None:
    """The question, each figure, lab and claim in the chapter's order, and the take-aways."""
    lecture = outline(chapter)
    source = f"From {chapter.path.name}"
    deck.add_cover(lecture.title, lecture.question, [*lecture.introduction, f"{source}."])
    for exhibit in lecture.exhibits:
        record = exhibit.record
        where = f"{source}, cell {record['cell'] + 1}: the {record['kind']} {record['name']}."
        settings = f"Settings: {record.get('settings') or f'base seed {seed}'}."
        add = _add_claim if record["kind"] == "claim" else _add_picture
        add(deck, exhibit, [settings, where])
    if lecture.take_aways:
        bullets = [Text(words, bullet=True) for words in lecture.take_aways]
        back = f"Go back to the opening question. {lecture.question}" if lecture.question else ""
        deck.add("What to take away", bullets, [back, *lecture.take_aways])


def _add_picture(deck: Deck, exhibit: Exhibit, facts: list[str]) -> None:
    caption, before = exhibit.record["caption"], exhibit.before
    if exhibit.prediction:
        live = [LIVE] * (exhibit.record["kind"] == "lab")
        deck.add(exhibit.section, [Text(exhibit.prediction, 32)], [*before, *live, *facts])
        before = []
    title = caption if caption and deck.fits_as_title(caption) else exhibit.section
    notes = [caption, *before, *exhibit.after, *facts]
    picture, settings = _png(exhibit), Text(exhibit.record.get("settings", ""), SMALLEST)
    under = [settings] if settings.words and deck.fits_under(picture, settings) else []
    deck.add(title, under, notes, picture, description=caption or title)


def _add_claim(deck: Deck, exhibit: Exhibit, facts: list[str]) -> None:
    claim = exhibit.record
    asked = [Text(claim["statement"], 32, bold=True), Text(exhibit.prediction or CHOICES, 28)]
    deck.add("What do you predict?", asked, [*exhibit.before, *facts])
    found = [Text(claim["statement"], 20, bold=True)]
    found += [Text(line, SMALLEST if claim["lines"][1:] else 20) for line in claim["lines"]]
    notes = [*exhibit.after, *claim["lines"], *facts]
    if claim["verdict"] != claim["expected"]:
        notes.insert(0, f"Take care: the explanation below expects “{claim['expected']}”.")
    deck.add(f"Verdict: {claim['verdict']}", found, notes, _png(exhibit), claim["evidence"])


def _png(exhibit: Exhibit) -> bytes:
    return b64decode(exhibit.record["files"]["png"])
