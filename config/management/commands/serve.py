"""The `serve` command."""

import os
import socket
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from annotation.accounts.links import build_first_admin_path
from annotation.management.base import LevelshelfCommand
from config.broker import prepare_broker
from config.server import bind_sockets, create_web_server, run_server
from scoring.inference.pipeline import install_models

WILDCARD_ADDRESSES = ("0.0.0.0", "::")


class Command(LevelshelfCommand):
    help = "Run `setup` if needed, then run the web server and workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--host",
            default="127.0.0.1",
            help="the address to listen on; 0.0.0.0 for all interfaces (default: 127.0.0.1)",
        )
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")
        parser.add_argument(
            "--workers",
            type=int,
            default=min(2, os.cpu_count() or 1),
            help="background processes that score texts (default: %(default)s)",
        )

    def handle(self, *, host: str, port: int, workers: int, **options: Any) -> None:
        install_models()
        prepare_broker()
        host_name = f"[{host}]" if ":" in host else host
        if host in WILDCARD_ADDRESSES:
            host_name = socket.gethostname()
        # The settings load before --host is parsed, so extend ALLOWED_HOSTS here. On a wildcard
        # address with no PUBLIC_URL, clients may use any host name.
        allows_any_host = host in WILDCARD_ADDRESSES and not settings.PUBLIC_URL
        settings.ALLOWED_HOSTS.append("*" if allows_any_host else host_name)
        try:
            sockets = bind_sockets(host, port)
        except (OSError, OverflowError, ValueError) as error:
            raise CommandError(
                f"Cannot listen on {host}, port {port}: {error}. Choose another with --port."
            ) from error
        server = create_web_server(sockets)

        local_url = f"http://{host_name}:{sockets[0].getsockname()[1]}"
        public_url_suffix = f" for {settings.PUBLIC_URL}/" if settings.PUBLIC_URL else ""
        self.stdout.write(
            f"Levelshelf is running at {local_url}/{public_url_suffix} (Ctrl-C stops it)"
        )
        if path := build_first_admin_path():
            link = (settings.PUBLIC_URL or local_url) + path
            self.stdout.write(f"Create the first admin with this one-time link: {link}")
        self.stdout.flush()
        with suppress(KeyboardInterrupt):
            run_server(server, workers)
