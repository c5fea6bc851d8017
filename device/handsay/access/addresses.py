"""Where phones can find the box. Nothing here opens a socket."""

import ipaddress
from collections.abc import Sequence

import ifaddr

from handsay.settings import WebSettings, host_name

VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "tun", "utun", "tailscale")


def own_addresses() -> list[str]:
    """IPv4, without loopback. The one that a phone is likeliest to reach comes first."""
    found = [
        (adapter.name.startswith(VIRTUAL_ADAPTERS), ipaddress.ip_address(entry.ip))
        for adapter in ifaddr.get_adapters()
        for entry in adapter.ips
        if isinstance(entry.ip, str)
    ]
    found.sort(key=lambda each: (each[0], each[1].is_link_local))
    return [str(address) for _, address in found if not address.is_loopback]


def phone_urls(web: WebSettings, names: Sequence[str], addresses: Sequence[str]) -> tuple[str, ...]:
    """`names` are the owner's for the box. Numbers come before `.local`, which some phones lack."""
    hosts = dict.fromkeys([*names, *addresses, f"{host_name().lower()}.local"])
    scheme = "http" if web.plain_http else "https"
    return tuple(f"{scheme}://{host}:{web.phone_port}/" for host in hosts if "*" not in host)
