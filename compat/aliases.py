"""Every released module that has moved.

A module that moved whole names its new path, and is the same module under both. One that was split
or has renamed something lists where to look, as `module` or as `OldName=module:NewName`.
"""

ALIASES: dict[str, str] = {
    "game.clock": "realtime.clock",
    "realtime.database": "storage.threads",
    "realtime.sql": "storage.sql",
}
