"""The server extension. The browser tests run it in a real server."""

from unittest.mock import create_autospec

from jupyter_server.services.kernels.connection.base import BaseKernelWebsocketConnection
from jupyter_server.services.kernels.websocket import KernelWebsocketHandler

from kernelviz.course import server


def test_a_connection_turns_off_the_delay_and_then_connects_as_it_would():
    class Configured(BaseKernelWebsocketConnection):
        def connect(self):
            return "connected"

    handler = create_autospec(KernelWebsocketHandler, instance=True)
    assert server.without_delay(Configured)(websocket_handler=handler).connect() == "connected"
    handler.set_nodelay.assert_called_once_with(True)
