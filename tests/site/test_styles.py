"""Faults of browsers that the suite doesn't run, where the style sheets show them."""

import re

from tests.support.server import ROOT

STYLES = "".join(sheet.read_text() for sheet in (ROOT / "static" / "css").glob("*.css"))


def test_a_mask_has_the_prefix_that_chrome_needs_before_120():
    plain = re.findall(r"(?<![\w-])(mask[\w-]*:[^;]*);", STYLES)
    assert plain == re.findall(r"-webkit-(mask[\w-]*:[^;]*);", STYLES)


def test_no_gradient_fades_a_mixed_colour_to_transparent_which_firefox_gives_a_dark_edge():
    assert re.findall(r"gradient\(.*color-mix.*transparent", STYLES) == []
