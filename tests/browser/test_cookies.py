from playwright.async_api import expect


async def test_a_form_works_after_a_log_in_in_another_tab_beside_a_neighbour(new_table, site):
    table = await new_table(locale="en")
    context, theirs = table.page.context, {"sessionid": "n" * 32, "csrftoken": "N" * 32}
    theirs["pyramide_00000000_csrftoken"] = "P" * 32
    await context.add_cookies([{"name": k, "value": v, "url": site.url} for k, v in theirs.items()])
    tab = await context.new_page()
    await tab.goto("/privacy/")
    await table.page.goto("/accounts/signup/?next=/me/")
    await table.enter_account("Inge", signing_up=True)
    await tab.get_by_role("button", name="Hide me from the lists").click()
    await expect(tab.get_by_role("button", name="Show me on the lists")).to_be_visible()
    await expect(tab.locator(".colophon b")).to_have_text("Inge")
    assert theirs.items() <= {c["name"]: c["value"] for c in await context.cookies()}.items()
