"""The server looks at each object once, so a cycle in use at that moment stays for a long time."""

import gc
import weakref

import pytest
from django.template.loader import render_to_string


@pytest.fixture
def without_collections():
    gc.disable()
    yield
    gc.enable()


def test_a_page_lets_go_of_what_it_was_drawn_from(rf, db, without_collections):
    class Shown:
        pass

    context = {"shown": Shown()}
    shown = weakref.ref(context["shown"])
    assert "<form" in render_to_string("parts/header.html", context, rf.get("/"))
    del context
    assert shown() is None
