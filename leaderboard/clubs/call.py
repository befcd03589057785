"""Invites a member, on whichever page they are, to their clubs' races and tournaments."""

from django.template.loader import render_to_string

from leaderboard.clubs import events
from races.display.follower import Drawing, Follower

# With nothing on, it only has to learn of a club that was joined on another page.
IDLE_S = 120


class ClubCallSocket(Follower):
    """On a club's own page it keeps the list of events too, sparing the tables a redraw."""

    def draw(self) -> Drawing | None:
        if self.player is None:
            return None
        clubs = [member.club for member in self.player.memberships.select_related("club")]
        on = events.open_in([club.pk for club in clubs])
        event = events.call_for(self.player.pk, on)
        call = render_to_string("clubs/call_text.html", {"event": event}) if event else ""
        regions = {"club-call": call}
        if club := next((each for each in clubs if each.key == self.query.get("club")), None):
            listed = events.listed([each for each in on if each.club_id == club.pk])
            context = {"club": club, "events": listed}
            regions["club-events"] = render_to_string("clubs/events.html", context)
        topics = [events.topic(club.pk) for club in clubs]
        return Drawing(regions, topics, events.LOOK_AGAIN_S if on else IDLE_S)
