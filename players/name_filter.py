"""Keeps abuse and impersonation out of public names. The word lists are model-written.

No list is complete, so a moderator can also replace a name.
"""

import re
import unicodedata

_ALIKE = str.maketrans("01i\u0131ł3457đ", "olllleastd")
# Unmistakable even inside a longer word.
_ANYWHERE = """
    fuck nigger nigga faggot hitler motherf asshole bitch whore pedophil pædofil voldtægt
    røvhul kælling fisse møgso pikhoved pikslikker perkersvin jødesvin bøsserøv
    pyramidekabale moderator administrator
"""
# Innocent inside other words, such as Kuntz or Pikachu.
_ALONE = "cunt shit cock nazi rape anal porn porno pik kusse luder neger perker lort admin"


def skeleton(name: str) -> str:
    """The same for names that could be taken for one another."""
    letters = (
        each if each in "æøå" else unicodedata.normalize("NFKD", each)[0] for each in name.lower()
    )
    return re.sub(r"[ ._-]", "", "".join(letters)).translate(_ALIKE).replace("rn", "m")


def is_abusive(name: str) -> bool:
    whole = skeleton(name)
    parts = {whole, *map(skeleton, re.split(r"[ ._-]|(?<=[a-zæøå])(?=[A-ZÆØÅ])", name))}
    parts |= {skeleton(word) for word in re.findall(r"[^\W\d_]+", name)}
    return any(skeleton(word) in whole for word in _ANYWHERE.split()) or any(
        skeleton(word) in parts for word in _ALONE.split()
    )
