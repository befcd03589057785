import time

# Generous, because only a failing test waits this long.
PATIENCE_S = 20


def eventually(check, patience=PATIENCE_S):
    """Returns the first true result."""
    deadline = time.monotonic() + patience
    while not (result := check()):
        assert time.monotonic() < deadline, "It never came true."
        time.sleep(0.05)
    return result
