"""The rules that a typed deal can be played or solved by, in words."""

from typing import NamedTuple

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy

from game.engine.rules import CLASSIC, DANISH, RULES, Rules


class RuleSet(NamedTuple):
    title: Promise
    summary: Promise
    offer: Promise


RULE_SETS = {
    DANISH: RuleSet(
        gettext_lazy("Danish rules"),
        gettext_lazy("The stock lies face down, and there is no limit on passes."),
        gettext_lazy("Solve it by the Danish rules"),
    ),
    CLASSIC: RuleSet(
        gettext_lazy("Classic rules"),
        gettext_lazy("The stock’s top card is in play, and there are three passes."),
        gettext_lazy("Solve it by the classic rules"),
    ),
}


def named(name: str | None) -> Rules | None:
    """None for an unknown name. No name means the Danish rules, as in links that are out there."""
    return RULES.get((name or "").strip().lower() or DANISH.name)
