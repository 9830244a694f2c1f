"""Makes the server send a small reply at once."""

import contextlib
import socket

import psutil


def send_without_delay() -> None:
    """Sets TCP_NODELAY on the listening sockets, which pass it on to each connection.

    Streamlit makes its socket in a way that asyncio does not take for TCP. Without the option, a reply's body
    waits until its headers are acknowledged, which takes 40 ms. Windows does not give the sockets' numbers.
    """
    with contextlib.suppress(psutil.Error, OSError):
        for found in psutil.Process().net_connections("tcp"):
            if found.status == psutil.CONN_LISTEN and found.fd >= 0:
                with socket.fromfd(found.fd, found.family, found.type) as listener:
                    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
