"""A home behind NAT, and a cloud machine behind another, as network namespaces.

home 192.168.1.2 -- router, as 198.51.100.7 and 203.0.113.10 -- cloud 10.1.0.2
"""

import contextlib
import ctypes
import os
import subprocess

PUBLIC, PRIVATE, HOME = "203.0.113.10", "10.1.0.2", "198.51.100.7"

_NETWORK = 0x40000000
_OWN = "/proc/thread-self/ns/net"
_libc = ctypes.CDLL(None)
# The cloud's firewall has the ports that the guide names. The home's NAT changes each port.
_RULES = f"""
table ip router {{
  chain arriving {{ type nat hook prerouting priority -100; ip daddr {PUBLIC} dnat to {PRIVATE}; }}
  chain leaving {{
    type nat hook postrouting priority 100;
    ip saddr 192.168.1.2 snat to {HOME} fully-random
    ip saddr {PRIVATE} snat to {PUBLIC}
  }}
  chain office {{ type filter hook forward priority -1; }}
  chain firewall {{
    type filter hook forward priority 0; policy drop;
    ct state established,related accept
    ct status dnat tcp dport {{ 80, 443, 3478 }} accept
    ct status dnat udp dport {{ 3478, 40000-40999 }} accept
  }}
}}
"""


class Host:
    """What this thread starts or opens inside `with host:` belongs to the host."""

    def __init__(self):
        self._outside = [os.open(_OWN, os.O_RDONLY)]
        assert _libc.unshare(_NETWORK) == 0
        self.descriptor = os.open(_OWN, os.O_RDONLY)
        self.__exit__()
        self.run("ip link set lo up")

    def __enter__(self):
        self._outside.append(os.open(_OWN, os.O_RDONLY))
        assert _libc.setns(self.descriptor, _NETWORK) == 0

    def __exit__(self, *_):
        assert _libc.setns(self._outside[-1], _NETWORK) == 0
        os.close(self._outside.pop())

    def run(self, *lines, **options):
        with self:
            for line in lines:
                subprocess.run(line.split(), check=True, text=True, **options)


class Internet:
    def __init__(self):
        self.home, self.router, self.cloud = Host(), Host(), Host()
        for name, host, network in (
            ("home", self.home, "192.168.1"),
            ("cloud", self.cloud, "10.1.0"),
        ):
            place = f"/proc/{os.getpid()}/fd/{host.descriptor}"
            self.router.run(
                f"ip link add {name} type veth peer name eth0 netns {place}",
                f"ip address add {network}.1/24 dev {name}",
                f"ip link set {name} up",
            )
            host.run(
                f"ip address add {network}.2/24 dev eth0",
                "ip link set eth0 up",
                f"ip route add default via {network}.1",
            )
        self.router.run("sysctl -q -w net.ipv4.ip_forward=1", "nft -f -", input=_RULES)

    @contextlib.contextmanager
    def blocking_udp(self):
        self.router.run("nft add rule router office iifname home meta l4proto udp drop")
        try:
            yield
        finally:
            self.router.run("nft flush chain router office")
