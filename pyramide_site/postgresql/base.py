"""Django's PostgreSQL backend, with a cursor that lets go of the interpreter once for each query.

psycopg's own does so to send and again to wait, and for BEGIN as well. On a busy server it takes
a millisecond each time to get the interpreter back, which is more than PostgreSQL needs.

It calls psycopg's private methods, so check it when that pin moves. Of several statements in one
string it gives the last one's result, where psycopg gives the first.
"""

import threading
from typing import Any, Self

import psycopg
from django.db.backends.postgresql import base
from psycopg.adapt import Transformer
from psycopg.pq import ConnStatus, TransactionStatus


class Cursor(base.Cursor, psycopg.ClientCursor[Any]):  # Django's stubs leave the second out.
    def execute(self, query: Any, params: Any = None, **options: Any) -> Self:
        # Commands run on the main thread, where Ctrl-C must be able to interrupt a query.
        is_main = threading.current_thread() is threading.main_thread()
        if is_main or options or self.closed:
            return super().execute(query, params, **options)
        self._reset()
        self._tx = Transformer(self)
        self._query = self._convert_query(query, params)
        results = [self._ask(self._query.query)]
        self._check_results(results)
        self._set_results(results)
        return self

    def _ask(self, statement: bytes) -> psycopg.pq.abc.PGresult:
        connection, wire = self.connection, self.connection.pgconn
        with connection.lock:
            if not connection.autocommit and wire.transaction_status == TransactionStatus.IDLE:
                statement = connection._get_tx_start_command() + b"; " + statement
            result = wire.exec_(statement)
        if wire.status == ConnStatus.BAD:  # Such a result has no code to tell an outage by.
            raise psycopg.OperationalError(result.get_error_message())
        return result


class DatabaseWrapper(base.DatabaseWrapper):
    def get_connection_params(self) -> dict[str, Any]:
        return super().get_connection_params() | {"cursor_factory": Cursor}
