"""What `serve` does: prepare the data, open the port, and run daphne in one or more processes."""

import asyncio
import sys

if sys.platform != "win32":
    import uvloop

    # Here, because daphne makes its event loop when it is imported.
    asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())
