"""Stored jobs, done in the test's own process and at its own time."""

from storage import jobs

# No player sees what these do, and they are dear to ask.
OPERATORS = {"count-days", "expire backups"}


def do_jobs(*names):
    """Asks the named tasks what is due, or else all that are not `OPERATORS`."""
    for name in names or [name for name in jobs.TASKS if name not in OPERATORS]:
        jobs.enqueue_due(jobs.TASKS[name])
    while job := jobs.claim([jobs.TASKS[name].queue for name in names] or list(jobs.Queue)):
        jobs.run(job)
