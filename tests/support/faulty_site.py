"""Settings for a server that does to a request what its `Fault` header says."""

import os
import signal

from django.db import transaction
from django.db.models.signals import post_save

from pyramide_site.settings import *  # noqa: F403
from pyramide_site.settings import DATA_DIR, MIDDLEWARE
from tests.support.waiting import eventually

MIDDLEWARE.append(f"{__name__}.obeying")


def obeying(get_response):
    def respond(request):
        match request.headers.get("Fault"):
            case "die before the commit":
                post_save.connect(_die, "storage.Submission")
            case "die after the commit":
                post_save.connect(_die_on_commit, "storage.Submission")
            case "stall":
                (DATA_DIR / f"stalled-{os.urandom(8).hex()}").touch()
                eventually((DATA_DIR / "go-on").exists, patience=60)
        return get_response(request)

    return respond


def _die(**_signal):
    os.kill(os.getpid(), signal.SIGKILL)


def _die_on_commit(**_signal):
    transaction.on_commit(_die)
