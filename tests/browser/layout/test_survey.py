import pytest

from tests.browser.fit import FAULTS

pytestmark = pytest.mark.slow


async def test_the_survey_sees_each_kind_of_fault(table):
    planted = {
        "<p style='font-size: 11px'>x</p>": "small",
        "<style>p::after { content: 'x'; font-size: 11px }</style><p></p>": "small",
        "<style>@media screen { p { & ::before { content: 'x'; font-size: 11px } } }</style>"
        "<p><b></b></p>": "small",
        "<svg viewBox='0 0 99 99' width=50><text y=50>x</text></svg>": "small",
        "<p style='width: 20px; overflow: hidden'>Pyramid</p>": "cut off",
        "<p>Pyramid</p><p style='margin-top: -2em'>Pyramid</p>": "overlap",
        "<p>Pyramid</p><p>Card</p><p style='position: absolute; top: -4px'>Pyramid</p>": "overlap",
        "<a href=x>x</a><p style='position: fixed; inset: -2em'></p>": "covered",
    }
    for markup, fault in planted.items():
        await table.page.set_content(markup)
        found = [each.split(": ")[0] for each in await table.page.evaluate(FAULTS)]
        assert found == [fault], markup
