"""The site's settings without the two costs that no test can see: fsync and a slow hasher."""

from pyramide_site.settings import *  # noqa: F403
from pyramide_site.settings import DATABASES

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if "init_command" in DATABASES["default"]["OPTIONS"]:
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
