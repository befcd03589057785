"""What the tips on /rules/ are worth, as `python -m bench.tips` measures and checks it."""

DEALS = 5000
WON_PERCENT = {"no_tips": 53, "pyramid_first": 55, "open_most": 61, "count": 74}
