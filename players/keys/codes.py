"""The recovery code: 110 random bits, which a plain hash protects, and two check characters."""

import hashlib
import re
import secrets

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from players.keys.models import RecoveryCode
from players.models import Player
from players.visitors import fingerprint
from realtime import limits
from storage.transactions import write

ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's, with no I, L, O or U.
RANDOM, LENGTH, GROUP = 22, 24, 4
_LOOKALIKES = str.maketrans("OILU", "011V")


def make(player: Player) -> str:
    """Replaces the player's code. The answer is the only copy."""
    code = _with_check("".join(secrets.choice(ALPHABET) for _n in range(RANDOM)))
    with write(player):
        RecoveryCode.objects.filter(player=player).delete()
        RecoveryCode.objects.create(player=player, digest=fingerprint(code))
    return "-".join(code[start : start + GROUP] for start in range(0, LENGTH, GROUP))


def of(player: Player | None) -> RecoveryCode | None:
    return RecoveryCode.objects.filter(player=player).first() if player else None


def matches(stored: RecoveryCode, typed: str) -> bool:
    return stored.digest == fingerprint(_read(typed))


def find(typed: str) -> RecoveryCode:
    """Raises a ValidationError that tells a slip of the pen from a code that has ended."""
    limits.WRONG_RECOVERY_CODES.require_some_left()
    code = _read(typed)
    if len(code) != LENGTH:
        text = _("A recovery code has %(length)d letters and digits, and that has %(typed)d.")
        raise ValidationError(text % {"length": LENGTH, "typed": len(code)})
    living = RecoveryCode.objects.filter(player__is_active=True).select_related("player")
    if found := living.filter(digest=fingerprint(code)).first():
        return found
    limits.WRONG_RECOVERY_CODES.spend()
    if code != _with_check(code[:RANDOM]):
        raise ValidationError(_("That code is mistyped. Check each letter and digit."))
    raise ValidationError(ended())


def ended() -> str:
    return _("That code no longer works. A newer one may have replaced it, or its player is gone.")


def note_use(code: RecoveryCode) -> bool:
    """With its player locked. False if it has ended since `find`.

    A use doesn't end it, so the same piece of paper works the next time.
    """
    row = RecoveryCode.objects.filter(pk=code.pk, player=code.player_id)
    return bool(row.update(used_at=timezone.now()))


def _read(typed: str) -> str:
    return re.sub(r"[\W_]", "", typed.upper()).translate(_LOOKALIKES)


def _with_check(random: str) -> str:
    digest = hashlib.sha256(random.encode()).digest()
    return random + "".join(ALPHABET[byte % len(ALPHABET)] for byte in digest[: LENGTH - RANDOM])
