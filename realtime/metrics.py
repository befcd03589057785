"""What each process reports to Prometheus."""

from prometheus_client import Counter, Gauge, Histogram

SOCKETS = Gauge("pyramide_sockets", "Open websockets")
MOVES = Counter("pyramide_moves", "Log rows committed")
COMMIT_SECONDS = Histogram(
    "pyramide_commit_seconds",
    "Time to commit one batch of moves",
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
)
SOLVER_QUEUE = Gauge("pyramide_solver_queue", "Solver jobs waiting or running")
REFUSALS = Counter("pyramide_refusals", "Requests and inputs that met a limit", ["limit"])
