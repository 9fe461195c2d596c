"""Starting our own programs, the command and its Sphinx, some seconds sooner."""

import sys


def skip_the_iri_grammar() -> None:
    """Keep jsonschema, which nbformat imports, from loading its optional check of IRIs.

    That check compiles a grammar when it is imported, which takes ten times as long as all the
    rest of nbformat. No schema of a notebook or of Jupyter's server has a field that needs it.
    """
    # Python refuses to import a name that is None here, and jsonschema then goes on without it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
