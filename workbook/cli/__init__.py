"""The `workbook` command. Each module here that has an `add_to` adds its commands to the parser."""

import io
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module

from workbook import __version__
from workbook.cli import start
from workbook.cli.parser import Parser
from workbook.publishing.start_up import skip_the_iri_grammar


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. A user's mistake gets one line on standard error, and exit status 2."""
    skip_the_iri_grammar()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every terminal can show η or ±
    parser = Parser(
        prog="workbook", description="How small neural networks are trained in practice."
    )
    parser.add_argument("--version", action="version", version=f"workbook {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in pkgutil.iter_modules(__path__):
        if module.name != "parser":
            import_module(f"{__name__}.{module.name}").add_to(commands)
    words = list(sys.argv[1:] if arguments is None else arguments)
    options, others = parser.parse_known_args(words)
    # argparse leaves over the chapters or rules that follow an option.
    listed = getattr(options, "chapters", getattr(options, "rules", None))
    if listed is not None and not any(word.startswith("-") for word in others):
        listed += others
    elif others and options.run is not start.start:
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    options.words = words[1:]
    try:
        return options.run(options)
    except (ValueError, OSError) as error:
        print(f"workbook: {' '.join(str(error).split())}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
