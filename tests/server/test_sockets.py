import socket
import sys

import pytest

from kviz.server.sockets import send_without_delay


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not give the sockets' numbers")
def test_connections_send_without_delay():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        send_without_delay()
        with socket.create_connection(listener.getsockname()), listener.accept()[0] as accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
