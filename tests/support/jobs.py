"""Stored jobs, done in the test's own process and at its own time."""

from storage import jobs


def do_jobs():
    for task in jobs.TASKS.values():
        jobs.enqueue_due(task)
    while job := jobs.claim(list(jobs.Queue)):
        jobs.run(job)
