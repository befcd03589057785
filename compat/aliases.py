"""Every released module that has moved.

A module that moved whole names its new path, and is the same module under both. One that was split
or has renamed something lists where to look, as `module` or as `OldName=module:NewName`.
"""

ALIASES: dict[str, str] = {
    "game.announcing": "game.rendering.announcements",
    "game.board": "game.rendering.board",
    "game.challenges": "game.unranked.challenges",
    "game.clock": "realtime.clock",
    "game.committer": "game.play.committer",
    "game.consumer": "game.live.consumer",
    "game.engine.deal_file": "game.engine.notation.deal_file",
    "game.engine.spelling": "game.engine.notation.spelling",
    "game.engine.typed_lines": "game.engine.notation.typed_lines",
    "game.exporting": "game.signals",
    "game.free_mode": "game.unranked.modes",
    "game.free_play": "game.unranked.free_play",
    "game.guide": "game.unranked.guide",
    "game.inputs": "game.play.inputs",
    "game.log": "game.play.log",
    "game.modes": "game.play.modes",
    "game.pages": "game.rendering.pages",
    "game.rated_deals": "game.dealing.rated_deals",
    "game.review_views": "game.review.views",
    "game.reviews": "game.review.replays",
    "game.shuffling": "game.dealing.shuffling",
    "game.sightings": "game.review.sightings",
    "game.sitting": "game.play.session",
    "game.solutions": "game.dealing.solutions",
    "game.solving": "game.dealing.solver_pools",
    "game.tabs": "game.live.tabs",
    "game.timeline": "game.review.timeline",
    "game.words": "game.rendering.words",
    "realtime.database": "storage.threads",
    "realtime.sql": "storage.sql",
}
