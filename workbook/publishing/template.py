"""The empty presentation that a deck starts from: ours, or a university's own."""

import io
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER as Kind
from pptx.opc.constants import RELATIONSHIP_TYPE as Link
from pptx.opc.oxml import serialize_part_xml
from pptx.opc.package import XmlPart
from pptx.oxml import parse_xml
from pptx.oxml.ns import qn
from pptx.util import Inches

TITLES = (Kind.TITLE, Kind.CENTER_TITLE)
BODIES = (Kind.OBJECT, Kind.BODY, Kind.SUBTITLE)
_MARGINALS = (Kind.DATE, Kind.FOOTER, Kind.SLIDE_NUMBER)


def plain() -> Any:
    """python-pptx's own presentation, made 16:9, with a low title that leaves room for pictures."""
    presentation: Any = Presentation()
    presentation.slide_width, presentation.slide_height = 12_192_000, Inches(7.5)
    size = presentation.element.sldSz
    size.attrib.pop("type", None)  # it says "screen4x3"
    master = presentation.slide_master
    for shape in (s for page in (master, *master.slide_layouts) for s in page.placeholders):
        if shape.element.xpath("p:spPr/a:xfrm"):
            shape.left, shape.width = shape.left * 4 // 3, shape.width * 4 // 3
    cover = master.slide_layouts[0].placeholders
    boxes = [(0.25, 1.0), (1.35, 5.9), (1.5, 2.0), (3.7, 2.6)]  # top and height, in inches
    shapes = [*list(master.placeholders)[:2], *list(cover)[:2]]
    for shape, (top, height) in zip(shapes, boxes, strict=True):
        shape.left, shape.width = Inches(0.5), presentation.slide_width - Inches(1)
        shape.top, shape.height = Inches(top), Inches(height)
    for font in master.element.xpath("p:txStyles//a:latin"):
        font.set("typeface", "Arial")  # every system has it, or a twin with the same widths
    title = master.element.xpath("p:txStyles/p:titleStyle/a:lvl1pPr")[0]
    title.set("algn", "l")
    title.find("{*}defRPr").set("sz", "2800")
    title.find(".//{*}schemeClr").set("val", "tx2")
    for subtitle in cover[1].element.xpath(".//a:lvl1pPr"):
        subtitle.set("algn", "l")
        subtitle.find(".//{*}schemeClr").clear()
        subtitle.find(".//{*}schemeClr").set("val", "tx1")
    return presentation


def load(path: Path) -> Any:
    """A .pptx or .potx file, without the sample slides in it."""
    if not path.is_file():
        raise ValueError(f"There is no template {path}. Name a .pptx or .potx file.")
    try:
        with ZipFile(path) as given, ZipFile(file := io.BytesIO(), "w") as copy:
            for name in given.namelist():
                part = given.read(name)
                if name == "[Content_Types].xml":  # all that tells a .potx from a .pptx
                    part = part.replace(b".template.main+xml", b".presentation.main+xml")
                copy.writestr(name, part)
        presentation: Any = Presentation(file)
    except (BadZipFile, KeyError, ValueError, SyntaxError):
        raise ValueError(f"{path} is not a PowerPoint file. Save it as .pptx or .potx.") from None
    _drop_samples(presentation)
    _mend_notes(presentation)
    return presentation


def list_notes_master(presentation: Any) -> None:
    """python-pptx adds a notes master without listing it, and Keynote refuses such a file."""
    root = presentation.element
    if not root.xpath("p:notesMasterIdLst"):
        master = presentation.part.relate_to(presentation.notes_master.part, Link.NOTES_MASTER)
        listing = root.makeelement(qn("p:notesMasterIdLst"))
        listing.append(root.makeelement(qn("p:notesMasterId"), {qn("r:id"): master}))
        root.xpath("p:sldMasterIdLst")[0].addnext(listing)


def _drop_samples(presentation: Any) -> None:
    """Remove the slides and all that points to them. One link would keep a slide in the file."""
    listings = "p:sldIdLst/p:sldId | p:custShowLst | .//p:ext[*[local-name()='sectionLst']]"
    for listing in presentation.element.xpath(listings):
        listing.getparent().remove(listing)
    for part in list(presentation.part.package.iter_parts()):
        links = [name for name, link in part.rels.items() if link.reltype == Link.SLIDE]
        for name in links:
            part.rels.pop(name)
        if links or part.partname.endswith("/presProps.xml"):
            _drop_mentions(part, links)


def _drop_mentions(part: Any, links: list[str]) -> None:
    """Remove a part's hyperlinks to these slides, and its choice of slides to show."""
    root = part._element if isinstance(part, XmlPart) else parse_xml(part.blob)
    for element in list(root.iter()):
        if element.get(qn("r:id")) in links or element.tag in (qn("p:custShow"), qn("p:sldRg")):
            element.getparent().remove(element)
    if not isinstance(part, XmlPart):
        part.blob = serialize_part_xml(root)


def _mend_notes(presentation: Any) -> None:
    """A notes master without a text box gets the usual one, or slides could have no notes."""
    master = presentation.notes_master
    if not any(shape.placeholder_format.type == Kind.BODY for shape in master.placeholders):
        box = placeholder(Presentation().notes_master, (Kind.BODY,)).element
        box.nvSpPr.cNvPr.id = master.element.spTree.max_shape_id + 1
        master.element.spTree.insert_element_before(box, "p:extLst")


def layouts(presentation: Any) -> tuple[Any, Any]:
    """The layouts for the first slide and for the others, known by their placeholders."""
    every = [layout for master in presentation.slide_masters for layout in master.slide_layouts]
    usable = [page for page in every if placeholder(page, TITLES) and placeholder(page, BODIES)]
    if not usable:
        raise ValueError(
            "The template has no layout with a title and a text box. "
            "Add one in PowerPoint, under View > Slide Master."
        )

    def merit(layout: Any) -> tuple[bool, bool, int]:
        kinds = [shape.placeholder_format.type for shape in layout.placeholders]
        body = placeholder(layout, BODIES)
        alone = len([kind for kind in kinds if kind not in _MARGINALS]) == 2
        upright = not layout.element.xpath(".//a:bodyPr[@vert and @vert!='horz']")
        return upright and Kind.SUBTITLE not in kinds, alone, body.width * body.height

    content = max(usable, key=merit)
    return next((page for page in usable if placeholder(page, (Kind.SUBTITLE,))), content), content


def placeholder(page: Any, kinds: tuple[Any, ...]) -> Any:
    """The largest placeholder of these kinds on a slide or a layout, or None."""
    found = [s for s in page.placeholders if s.placeholder_format.type in kinds and s.width]
    return max(found, key=lambda shape: shape.width * shape.height, default=None)
