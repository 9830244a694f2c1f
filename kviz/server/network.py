"""The addresses at which a class can reach this server, and the options of its sockets."""

import contextlib
import functools
import ipaddress
import os
import socket
import time

import psutil
import streamlit as st

from kviz.shell.sharing import ClassAddress

PUBLIC_ADDRESS_VARIABLE = "KVIZ_PUBLIC_ADDRESS"
HOSTS_SECONDS = 3.0
_EVERY_ADAPTER = (None, "", "0.0.0.0", "::")
_VIRTUAL_ADAPTERS = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vmware",
    "vbox",
    "virtualbox",
    "tailscale",
    "tun",
    "utun",
    "tap",
    "wg",
    "ppp",
    "ipsec",
)


def base_path() -> str:
    """Streamlit's sub-path, as "" or "/path"."""
    path = st.get_option("server.baseUrlPath").strip("/")
    return f"/{path}" if path else ""


def page_address(host: str, port: int) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}{base_path()}/"


def is_loopback(host: str | None) -> bool:
    return host in ("localhost", "::1") or (host or "").startswith("127.")


def default_route_host() -> str | None:
    """The address of the adapter that leads out of this machine, if one does.

    Connecting a UDP socket only chooses a route, and sends nothing. The target is reserved for documentation.
    """
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect(("192.0.2.1", 9))
            return str(probe.getsockname()[0])
    except OSError:
        return None


def _is_virtual(name: str, flags: str) -> bool:
    """Whether an adapter belongs to a virtual machine or to a VPN, which no class can reach."""
    return name.lower().startswith(_VIRTUAL_ADAPTERS) or "vpn" in name.lower() or "pointopoint" in flags


def adapter_hosts() -> list[str]:
    """This machine's IPv4 addresses: those of virtual adapters last, and otherwise the default route's first."""
    states, routed = psutil.net_if_stats(), default_route_host()
    is_virtual = {}
    for name, addresses in psutil.net_if_addrs().items():
        for found in addresses:
            if found.family != socket.AF_INET or name not in states or not states[name].isup:
                continue
            address = ipaddress.ip_address(found.address)
            if not (address.is_loopback or address.is_link_local):
                is_virtual[found.address] = _is_virtual(name, states[name].flags)
    return sorted(is_virtual, key=lambda host: (is_virtual[host], host != routed))


def class_hosts(host: str | None) -> list[str]:
    """What others can type to reach a server that listens on `host`, the likeliest first."""
    if is_loopback(host):
        return []
    if host in _EVERY_ADAPTER:
        return adapter_hosts() or [socket.gethostname()]
    return [str(host)]


def public_address() -> str | None:
    """The first page's address as the class knows it, if the teacher has named one."""
    address = os.environ.get(PUBLIC_ADDRESS_VARIABLE)
    return f"{address.rstrip('/')}/" if address else None


def class_address() -> ClassAddress | None:
    """None if the server is not open to a class."""
    if address := public_address():
        return ClassAddress(address, is_named=True)
    hosts = _recent_class_hosts(st.get_option("server.address"), time.monotonic() // HOSTS_SECONDS)
    return (
        ClassAddress(page_address(hosts[0], st.get_option("server.port")), is_named=False) if hosts else None
    )


@functools.lru_cache(maxsize=1)
def _recent_class_hosts(host: str | None, period: float) -> list[str]:
    """`class_hosts`, looked up once in each period, because a laptop may move to another network."""
    return class_hosts(host)


def send_without_delay() -> None:
    """Sets TCP_NODELAY on the listening sockets, which pass it on to each connection.

    Streamlit makes its socket in a way that asyncio does not take for TCP. Without the option, an answer
    may wait until the one before is acknowledged, which takes 40 ms. Windows does not give the sockets' numbers.
    """
    with contextlib.suppress(psutil.Error, OSError):
        for found in psutil.Process().net_connections("tcp"):
            if found.status == psutil.CONN_LISTEN and found.fd >= 0:
                with socket.fromfd(found.fd, found.family, found.type) as listener:
                    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
