import asyncio

import pytest
from channels.testing import WebsocketCommunicator

from realtime.consumer import Socket


class Stalled(Socket):
    async def opened(self):
        await asyncio.Event().wait()


async def test_a_socket_that_the_server_cancels_while_it_opens_counts_as_closed():
    """Or its background tasks would go on, with a board that was never set up."""
    headers = [(b"host", b"localhost"), (b"origin", b"http://localhost")]
    client = WebsocketCommunicator(socket := Stalled(), "/", headers)
    assert await client.connect(timeout=30) == (True, None)
    client.future.cancel()
    with pytest.raises(asyncio.CancelledError):
        await client.future
    assert socket.closed
