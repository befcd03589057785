"""Keeps abuse and impersonation out of public names. The word lists are model-written.

No list is complete, so a moderator can also replace a name.
"""

import re
import unicodedata

# Unmistakable even inside a longer word.
_ANYWHERE = """
    fuck nigger nigga faggot hitler nazist asshole bitch whore pedophil paedofil voldtaegt roevhul
    kaelling fisse moegso pikhoved pikslikker perkersvin joedesvin boesseroev
    pyramidekabale moderator administrator
"""
# Innocent inside other words, such as Pikachu or Nazir.
_ALONE = """
    cunt shit cock nazi rape anal porn porno pik pikken kusse kussen luder luderen neger negeren
    perker perkeren lort admin
"""
_SEPARATORS = re.compile(r"[ ._-]+")
_LOOK_ALIKES = str.maketrans("01I\u0131ł", "ollil")
_SPELLED_OUT = str.maketrans(
    {"æ": "ae", "ø": "oe", "å": "aa", **dict(zip("013457", "oieast", strict=True))}
)


def skeleton(name: str) -> str:
    """The same for names that could be taken for one another."""
    # Only inside a word does a capital I pass for an l: Ilse is not Lise.
    marked = re.sub(r"\bI", "i", name if name != name.upper() else name.lower())
    letters = marked.translate(_LOOK_ALIKES).lower()
    plain = (each if each in "æøå" else unicodedata.normalize("NFKD", each)[0] for each in letters)
    return _SEPARATORS.sub(" ", "".join(plain)).strip()


def is_abusive(name: str) -> bool:
    words = _SEPARATORS.split(re.sub(r"(?<=[a-zæøå])(?=[A-ZÆØÅ])", " ", name).lower())
    words += re.findall(r"[^\W\d_]+", name.lower())
    if all(len(word) < 2 for word in words):
        words = ["".join(_SEPARATORS.split(name.lower()))]  # Spelt out letter by letter.
    spelled = {word.translate(_SPELLED_OUT) for word in words}
    inside = any(bad in word for bad in _ANYWHERE.split() for word in spelled)
    return inside or not spelled.isdisjoint(_ALONE.split())
