import os
from functools import partial
from typing import Literal, NamedTuple
from urllib.parse import unquote, urlsplit

from django.conf import settings

from pyramide_site.config import logs

MOST_SKEW_S = 2


class Finding(NamedTuple):
    verdict: Literal["ok", "advice", "PROBLEM"]
    text: str
    fix: str = ""


fine = partial(Finding, "ok")
advice = partial(Finding, "advice")
problem = partial(Finding, "PROBLEM")


def about_clock(whose: str, ahead_s: float, most_s: float = MOST_SKEW_S) -> Finding:
    if abs(ahead_s) <= most_s:
        return fine(f"This machine's clock agrees with {whose}.")
    return problem(
        f"This machine's clock is {abs(ahead_s):.0f} s from {whose}.",
        "Turn on network time on every host, as with `timedatectl set-ntp true`.",
    )


def quoted(error: object) -> str:
    """Another program's words, on one line and without any secret that they may repeat."""
    text = logs.masked(" ".join(str(error).split()))
    secrets = (
        settings.SECRET_KEY,
        settings.DATABASES["default"].get("PASSWORD"),
        os.environ.get("PGPASSWORD"),
        unquote(urlsplit(settings.REDIS_URL).password or ""),
        settings.EMAIL_HOST_PASSWORD,
    )
    for secret in filter(None, secrets):
        text = text.replace(str(secret), "[hidden]")
    return text.removesuffix(".")
