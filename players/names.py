"""Players' names: generated, chosen and refused.

The word lists are model-written. No list is complete, so a moderator can also replace a name.
"""

import re
import string
import unicodedata

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import translation
from django.utils.translation import gettext as _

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


SHORTEST_NAME = 2
LONGEST_NAME = 24
LONGEST_SHOWN_NAME = 40  # With the mark of a guest.

# All the animals are of common gender, so every adjective fits every one.
_DANISH_ADJECTIVES = """
    Modig Munter Rolig Kvik Snu Flink Glad Stolt Vågen Rask Lun Tapper Klog Heldig Ivrig Venlig
    Nysgerrig Tålmodig Listig Frejdig Sindig Gavmild Livlig Dristig Blid Adræt Ærlig Fornøjet
    Kæk Snild Trofast Sprælsk
""".split()  # noqa: SIM905
_DANISH_ANIMALS = """
    Odder Ræv Ugle Hare Svane Lærke Grævling Sæl Stork Vibe Hjort Bæver Musvit Solsort Måge
    Trane Falk Ørn Kamel Ibis Gazelle Løve Flodhest Pelikan Humlebi Skade Spætte Hejre Laks
    Ørred Svale Isfugl
""".split()  # noqa: SIM905
_ENGLISH_ADJECTIVES = """
    Brave Merry Calm Quick Sly Kind Happy Proud Alert Swift Witty Valiant Wise Lucky Eager Friendly
    Curious Patient Crafty Breezy Steady Generous Lively Bold Gentle Nimble Honest Cheerful
    Plucky Clever Loyal Playful
""".split()  # noqa: SIM905
_ENGLISH_ANIMALS = """
    Otter Fox Owl Hare Swan Lark Badger Seal Stork Lapwing Deer Panda Robin Blackbird Gull
    Crane Falcon Eagle Camel Ibis Gazelle Lion Hippo Pelican Bumblebee Magpie Puffin Heron Salmon
    Trout Wren Kingfisher
""".split()  # noqa: SIM905
_WORDS = {
    "da": (_DANISH_ADJECTIVES, _DANISH_ANIMALS),
    "en": (_ENGLISH_ADJECTIVES, _ENGLISH_ANIMALS),
}
# Letters and signs by their category, but blank on the screen.
_BLANKS = frozenset("\u115f\u1160\u2800\u3164\uffa0\u034f\u17b4\u17b5")
# Invisible too, but part of many emoji.
_EMOJI_PARTS = re.compile("[\u200d\ufe00-\ufe0f]")
_ALSO_ALLOWED = frozenset(string.digits + " ._-")


def guest_name(guest_key: str) -> str:
    """Follows from the key, so a newcomer can be told their name before anything is stored.

    It is in the active language.
    """
    adjectives, animals = _WORDS.get(translation.get_language() or "", _WORDS["da"])
    rest, adjective = divmod(int(guest_key, 16), len(adjectives))
    rest, animal = divmod(rest, len(animals))
    return f"{adjectives[adjective]} {animals[animal]} {rest % 90 + 10}"


def marked_as_guest(name: str) -> str:
    """No name may hold a bracket, so this is never an account's, whoever signs up later."""
    return "{} ({})".format(name, _("guest"))


def unmarked(name: str) -> str:
    return name.partition(" (")[0]


def as_hidden(name: str) -> str:
    """A shown name or nickname, as `hidden_names` holds it. A nickname's own brackets stay."""
    for language, _label in settings.LANGUAGES:
        with translation.override(language):
            name = name.removesuffix(marked_as_guest(""))
    return username_for(name)


def looks_generated(name: str) -> bool:
    words = name.title().split()
    if len(words) != 3 or not words[2].isdigit():
        return False
    return any(words[0] in first and words[1] in second for first, second in _WORDS.values())


def tidy(name: str) -> str:
    """One spelling for names that read the same: å as one character, and single spaces."""
    return " ".join(unicodedata.normalize("NFKC", name).split())


def username_for(name: str) -> str:
    return tidy(name).lower()


def refuse_invisible(text: str) -> None:
    if any(unicodedata.category(each)[0] == "C" or each in _BLANKS for each in text):
        raise ValidationError(_("That holds a character that can’t be seen. Type it again."))


def validate_name(name: str) -> None:
    refuse_invisible(name)
    if not SHORTEST_NAME <= len(name) <= len(username_for(name)) <= LONGEST_NAME:
        raise ValidationError(
            _("A name has from %(shortest)d to %(longest)d characters.")
            % {"shortest": SHORTEST_NAME, "longest": LONGEST_NAME}
        )
    if not all(_is_letter(character) or character in _ALSO_ALLOWED for character in name):
        raise ValidationError(
            _("Use only the letters A to Å, digits, spaces, full stops, hyphens and underscores.")
        )
    if not any(map(_is_letter, name)):
        raise ValidationError(_("A name needs at least one letter."))


def as_read(text: str) -> str:
    """The same for two labels that a reader couldn't tell apart."""
    return _EMOJI_PARTS.sub("", text).casefold().strip()


class Label(forms.CharField):
    """A nickname or the like, which only a closed circle reads: any text that can be seen."""

    def to_python(self, value: object) -> str:
        text = tidy(str(value or ""))
        refuse_invisible(as_read(text))
        return text if as_read(text) else ""


def _is_letter(character: str) -> bool:
    # Other scripts hold letters that are invisible, or that pass for someone else's name.
    return character.isalpha() and unicodedata.name(character, "").startswith("LATIN ")
