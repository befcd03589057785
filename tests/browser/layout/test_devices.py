import pytest

pytestmark = pytest.mark.slow


async def test_the_pages_for_another_device_fit(survey, new_table):
    other, table = await new_table(), survey.table
    link = (await other.post("/me/devices/add/")).url.replace("/me/devices/add/", "/device/")
    await survey.visit("/device/?code=x", link, axe=True)
    await table.follow(table.action("confirm"))
    await survey.visit("/me/devices/", axe=True)
    await table.follow(table.action("add-device"))
    await survey.look("with a link", axe=True)
    table.forgive("status of 404")
