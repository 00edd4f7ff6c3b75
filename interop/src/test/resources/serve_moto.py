"""Serves moto on a free loopback port until stdin closes. It may accept connections, but make none."""

import sys


def stay_offline(event, args):
    lookups = ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr")
    if event in ("socket.connect", "socket.sendto") or (event in lookups and args[0] != "127.0.0.1"):
        print("Blocked network access:", event, args, flush=True)
        raise PermissionError("moto must stay offline")


sys.addaudithook(stay_offline)

from moto.server import ThreadedMotoServer  # After the hook, which then covers imports too.

server = ThreadedMotoServer(ip_address="127.0.0.1", port=0, verbose=False)
server.start()
print(f"Listening on port {server.get_host_and_port()[1]}.", flush=True)
sys.stdin.read()
