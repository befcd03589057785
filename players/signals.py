"""How the apps above take part in what happens to a player."""

from django.dispatch import Signal

# Sent inside the transaction, with `guest` and `account`. Whatever still belongs to the guest
# afterwards is deleted.
guest_merging = Signal()
# Sent inside the transaction, with `player`, when their name or their place on lists has changed.
player_changed = Signal()
# Sent inside the transaction, with `instance`, when a player is deleted whose row must stay until a
# job has removed their games. Receivers take them out of sight, as they would on `pre_delete`.
player_leaving = Signal()
# Sent with `player`, when a moderator has added to their `hidden_names`.
name_hidden = Signal()
# Sent with `player`. Each receiver returns a dict of what it keeps about them. A value that can
# grow large should be an iterator that reads in batches; it is written as a list.
exporting = Signal()
