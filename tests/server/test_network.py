import socket
import sys
from types import SimpleNamespace

import pytest

from kviz.server import network
from kviz.shell.sharing import link_for_class

LAPTOP = {
    "lo": "127.0.0.1",
    "VMware Network Adapter VMnet8": "192.168.88.1",
    "Ethernet 2": "192.168.56.1",  # VirtualBox, under a name that does not say so
    "tailscale0": "100.64.0.7",
    "office": "172.16.0.9",  # a VPN, under a name that does not say so
    "Bluetooth": "169.254.3.3",
    "Wi-Fi": "10.1.2.3",
    "unplugged": "10.9.9.9",
}


@pytest.fixture
def laptop(monkeypatch):
    addresses = {
        name: [SimpleNamespace(family=socket.AF_INET, address=host)] for name, host in LAPTOP.items()
    }
    states = {
        name: SimpleNamespace(isup=name != "unplugged", flags="up,pointopoint" if name == "office" else "up")
        for name in LAPTOP
    }
    monkeypatch.setattr(network.psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(network.psutil, "net_if_stats", lambda: states)


@pytest.mark.parametrize(
    ("routed", "first_two"),
    [("10.1.2.3", ["10.1.2.3", "192.168.56.1"]), (None, ["192.168.56.1", "10.1.2.3"])],
)
def test_the_default_route_comes_first_and_virtual_adapters_last(laptop, monkeypatch, routed, first_two):
    monkeypatch.setattr(network, "default_route_host", lambda: routed)
    assert network.adapter_hosts() == [*first_two, "192.168.88.1", "100.64.0.7", "172.16.0.9"]


def test_a_vpn_that_takes_the_default_route_is_not_given_to_the_class(laptop, monkeypatch):
    monkeypatch.setattr(network, "default_route_host", lambda: "172.16.0.9")
    assert network.adapter_hosts()[:3] == ["192.168.56.1", "10.1.2.3", "172.16.0.9"]


@pytest.fixture
def clock(monkeypatch):
    network._recent_class_hosts.cache_clear()
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(network, "time", SimpleNamespace(monotonic=lambda: clock.now))
    yield clock
    network._recent_class_hosts.cache_clear()


def test_the_address_follows_a_laptop_to_another_network(clock, monkeypatch):
    for host in ("10.1.2.3", "192.168.1.7"):
        monkeypatch.setattr(network, "class_hosts", lambda listening, host=host: [host])
        clock.now += network.HOSTS_SECONDS
        assert network.class_address().first_page == f"http://{host}:8501/"


@pytest.mark.parametrize(
    ("public", "link", "wanted"),
    [
        ("", "http://localhost:8501/margins?view=hand#d2=x", "http://10.1.2.3:8501/margins?view=hand#d2=x"),
        ("", "http://room.example:81/a/margins?view=hand", "http://room.example:81/a/margins?view=hand"),
        ("https://uni.example/k", "http://10.0.0.1:8501/margins?n=9", "https://uni.example/k/margins?n=9"),
    ],
)
def test_a_link_for_the_class_names_the_server_as_they_know_it(clock, monkeypatch, public, link, wanted):
    monkeypatch.setenv(network.PUBLIC_ADDRESS_VARIABLE, public)
    monkeypatch.setattr(network, "class_hosts", lambda host: ["10.1.2.3"])
    assert link_for_class(link, "margins", network.class_address()) == wanted


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not give the sockets' numbers")
def test_connections_send_without_delay():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        network.send_without_delay()
        with socket.create_connection(listener.getsockname()), listener.accept()[0] as accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
