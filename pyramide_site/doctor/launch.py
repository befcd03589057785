"""What a public site still lacks. It is only advice, and a local or an office's site gets none."""

from collections.abc import Iterator
from pathlib import Path

from django.conf import settings

from pyramide_site.doctor.checks import Finding, advice, fine


def check_launch() -> Iterator[Finding]:
    if not (settings.HTTPS or settings.SITE_URL.startswith("https:")):
        yield fine("Without PYRAMIDE_HTTPS the site isn't public, so it needs nothing for that.")
    elif lacks := list(_lacks()):
        yield from lacks
    else:
        yield fine("It has an operator, a contact, an address, mail and backups on another disk.")


def _lacks() -> Iterator[Finding]:
    if not settings.OPERATOR:
        yield advice(
            "The privacy page names nobody as responsible.",
            "Set PYRAMIDE_OPERATOR to a name and a postal address.",
        )
    if not settings.CONTACT:
        yield advice(
            "Players aren't told how to reach you.", "Set PYRAMIDE_CONTACT to an e-mail address."
        )
    if not settings.SITE_URL.startswith("https:"):
        yield advice(
            "No https address is set for shared links and search engines.",
            f"Set PYRAMIDE_SITE_URL to the one that players open, such as https://{_own_name()}.",
        )
    if not settings.CAN_SEND_MAIL:
        yield advice("No mail is sent to reset a password.", "Set PYRAMIDE_SMTP_URL.")
    if not settings.BACKUPS_KEPT:
        yield advice("The site makes no backups.", "Keep your own on another disk.")
    elif _disk_of(settings.BACKUP_DIR) == _disk_of(settings.DATA_DIR):
        yield advice(
            "The backups are on the data folder's disk, and would be lost with it.",
            f"Set PYRAMIDE_BACKUP_DIR to another disk, or copy {settings.BACKUP_DIR} away daily.",
        )


def _own_name() -> str:
    names = (name.lstrip(".") for name in settings.ALLOWED_HOSTS if name != "*")
    return next(names, "kabale.example")


def _disk_of(folder: Path) -> int:
    """A folder that isn't made yet will be on its nearest parent's."""
    return next(each for each in (folder, *folder.parents) if each.exists()).stat().st_dev
