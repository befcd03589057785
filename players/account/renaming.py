"""Which names are free for a player."""

import secrets

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from players.models import Player
from players.naming import names
from players.naming.name_filter import is_abusive, skeleton

NAME_TAKEN = _("That name is taken. Try another, or log in if it is yours.")


def available_name(typed: str, owner: Player | None = None, *, as_guest: bool = False) -> str:
    """A guest's name keeps out other guests only, so that nobody can block an account's."""
    name = names.tidy(typed)
    names.validate_name(name)
    if is_abusive(name):
        raise ValidationError(_("That name could offend or mislead others. Try another."))
    # The username's too, since a name is logged in with whatever its case.
    skeletons = {skeleton(name), skeleton(names.username_for(name))}
    if owner and not skeletons.isdisjoint(map(skeleton, hidden_names(owner))):
        raise ValidationError(_("A moderator has hidden that name. Try another."))
    others = Player.objects.exclude(pk=owner.pk if owner else 0)
    if others.filter(username=names.username_for(name)).exists():
        raise ValidationError(NAME_TAKEN)
    rivals = others if as_guest else others.exclude(username=None)
    if rivals.filter(skeleton__in=skeletons).exists() or names.looks_generated(name):
        raise ValidationError(_("That name looks too much like someone else’s. Try another."))
    return name


def hidden_names(player: Player) -> list[str]:
    """An account that was hidden before `hidden_names` was stored has only its username."""
    latest = [player.username] if player.username and player.name_is_hidden else []
    return sorted({*player.hidden_names, *latest})


def generated_name() -> str:
    return names.guest_name(secrets.token_hex())
