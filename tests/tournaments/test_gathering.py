"""What a phone says before the first round."""

from tests.support.races import enter


def test_everybody_but_the_host_is_told_to_wait_for_the_host(new_bot):
    host, guest = new_bot(), new_bot()
    address = host.post("/race/tournament/").url.path.removesuffix("screen/")
    hosts, guests = enter(host, address), enter(guest, address)

    guests.until(lambda: "when the host says so" in guests.text("room-heading"))
    hosts.until(lambda: "You are in" in hosts.text("room-heading"))
    assert "when the host says so" not in hosts.text("room-heading")
