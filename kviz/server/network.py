"""The address at which a class can reach this server."""

import functools
import ipaddress
import socket

import psutil
import streamlit as st


def base_path() -> str:
    """Streamlit's sub-path, as "" or "/path"."""
    path = st.get_option("server.baseUrlPath").strip("/")
    return f"/{path}" if path else ""


def page_address(host: str, port: int) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}{base_path()}/"


@functools.cache
def class_host(host: str | None) -> str | None:
    """What others should type to reach a server that listens on `host`, or None if they cannot."""
    if host in ("localhost", "::1") or (host or "").startswith("127."):
        return None
    if host not in (None, "", "0.0.0.0", "::"):
        return host
    states = psutil.net_if_stats()
    candidates = [
        (
            name.startswith(("docker", "br-", "veth", "virbr", "vmnet", "vEthernet", "tun", "utun")),
            found.address,
        )
        for name, addresses in psutil.net_if_addrs().items()
        for found in addresses
        if found.family == socket.AF_INET and name in states and states[name].isup
        if not (address := ipaddress.ip_address(found.address)).is_loopback and not address.is_link_local
    ]
    return min(candidates, key=lambda candidate: candidate[0])[1] if candidates else socket.gethostname()


def class_origin() -> str | None:
    """The scheme, host and port to put in a link for the class, if the server is open to one."""
    host = class_host(st.get_option("server.address"))
    return host and page_address(host, st.get_option("server.port")).removesuffix(f"{base_path()}/")
