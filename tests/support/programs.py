"""Programs that some tests need and a machine may lack."""

import os
import shutil

import pytest


def missing(what, how_to_get_it):
    message = f"{what} is missing. {how_to_get_it}"
    if os.environ.get("CI") == "true":
        pytest.fail(message)
    pytest.skip(message)


def require(name, how_to_get_it):
    return shutil.which(name) or missing(name, how_to_get_it)
