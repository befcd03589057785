"""Stored jobs, done in the test's own process and at its own time."""

from storage import jobs


def do_jobs(*names):
    """Asks only the named tasks, if any, what is due."""
    for name in names or jobs.TASKS:
        jobs.enqueue_due(jobs.TASKS[name])
    while job := jobs.claim([jobs.TASKS[name].queue for name in names] or list(jobs.Queue)):
        jobs.run(job)
