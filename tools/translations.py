"""Brings the Danish catalogue in line with the source, or with --check says how it differs.

Django's own `makemessages` needs GNU gettext, which a fresh machine may lack.
"""

import ast
import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.pofile import read_po, write_po
from django.utils.translation.template import templatize

CATALOGUE = Path("locale/da/LC_MESSAGES/django.po")
PACKAGES = (
    "pyramide_site",
    "realtime",
    "players",
    "game",
    "journey",
    "leaderboard",
    "races",
    "profiles",
)
KEYWORDS = {
    **DEFAULT_KEYWORDS,
    "gettext_lazy": None,
    "gettext_noop": None,
    "pgettext_lazy": ((1, "c"), 2),
}


def sources() -> Iterator[tuple[Path, str]]:
    for package in PACKAGES:
        for path in sorted(Path(package).rglob("*.py")):
            yield path, path.read_text("utf-8")
    for path in sorted(Path("templates").rglob("*.*")):
        # Only nearly Python: a template's indentation would upset the tokenizer.
        lines = templatize(path.read_text("utf-8")).splitlines()
        yield path, "\n".join(line.strip() for line in lines)


def updated(old: Catalog) -> Catalog:
    new = Catalog("da", header_comment=old.header_comment, fuzzy=False)
    new.mime_headers = old.mime_headers
    for path, source in sources():
        for _, text, _, context in extract("python", BytesIO(source.encode()), KEYWORDS):
            known = old.get(text, context)
            blank = "" if isinstance(text, str) else ("", "")
            new.add(text, known.string if known else blank, [(path.as_posix(), 0)], context=context)
    return new


def faults(message: Message, catalogue: Catalog) -> Iterator[str]:
    forms = message.string if isinstance(message.string, list | tuple) else [message.string]
    if not all(forms):
        yield f"Not translated: {message.id!r}"
    yield from (f"{error}: {message.id!r}" for error in message.check(catalogue))


def calls_in_f_strings() -> Iterator[str]:
    """Extraction can't see them, so they would stay in English unnoticed."""
    for path in (path for package in PACKAGES for path in Path(package).rglob("*.py")):
        nodes = ast.walk(ast.parse(path.read_text("utf-8")))
        for text in (node for node in nodes if isinstance(node, ast.JoinedStr)):
            calls = (node for node in ast.walk(text) if isinstance(node, ast.Call))
            if any(ast.unparse(call.func) in KEYWORDS for call in calls):
                yield f"Translated inside an f-string: {path}:{text.lineno}"


def main() -> None:
    stored = CATALOGUE.read_bytes()
    catalogue = updated(read_po(BytesIO(stored)))
    written = BytesIO()
    write_po(written, catalogue, width=0, include_lineno=False)
    found = [fault for message in catalogue if message.id for fault in faults(message, catalogue)]
    found += calls_in_f_strings()
    if "--check" not in sys.argv:
        CATALOGUE.write_bytes(written.getvalue())
    elif written.getvalue() != stored:
        found.append(f"{CATALOGUE} is out of date. Run `make messages`.")
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main()
