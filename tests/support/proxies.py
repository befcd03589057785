"""Caddy and nginx on loopback, with the project's own configuration files."""

import os
import re
import shutil
import signal
import socket
import ssl
import subprocess

from tests.support.programs import missing, require
from tests.support.server import ROOT
from tests.support.services import Service, free_port


def make_certificate(folder):
    """Self-signed, for localhost. Returns its path and its key's."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    command = [require("openssl", "Install it: apt-get install openssl"), "req", "-x509", "-nodes"]
    command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-subj", "/CN=localhost"]
    command += ["-addext", "subjectAltName=DNS:localhost", "-out", certificate, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    return certificate, key


class Proxy(Service):
    """`edit` makes a mistake in the configuration's text."""

    crash_signal = signal.SIGTERM

    def __init__(self, app, edit=str):
        super().__init__()
        self._upstream, self._edit = f"127.0.0.1:{app.port}", edit
        self.url, self.settings = f"https://localhost:{self.port}", app.settings

    def tls(self):
        return ssl.create_default_context(cafile=self.certificate)

    def answers(self):
        with socket.create_connection(("127.0.0.1", self.port)) as plain:
            self.tls().wrap_socket(plain, server_hostname="localhost").close()
        return True


class Caddy(Proxy):
    def start(self):
        # For localhost, Caddy signs its own certificate and asks nobody outside.
        self.certificate = self.folder / "caddy/pki/authorities/local/root.crt"
        (self.folder / "Caddyfile").write_text(self._edit((ROOT / "Caddyfile").read_text()))
        environment = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(self.folder))
        environment |= {"DOMAIN": "localhost", "BIND": "127.0.0.1", "UPSTREAM": self._upstream}
        environment |= {"HTTP_PORT": str(free_port()), "HTTPS_PORT": str(self.port)}
        self.run([require("caddy", "Install it: apt-get install caddy"), "run"], env=environment)


class Nginx(Proxy):
    def start(self):
        self.certificate, key = make_certificate(self.folder)
        self.folder.chmod(0o755)  # Its workers give up root.
        site = self._edit((ROOT / "deploy" / "nginx.conf").read_text())
        for example, ours in {
            r"/etc/\S+fullchain.pem": self.certificate,
            r"/etc/\S+privkey.pem": key,
            "kabale.example": "localhost",
            "127.0.0.1:8000": self._upstream,
            "listen 80": f"listen 127.0.0.1:{free_port()}",
            "listen 443": f"listen 127.0.0.1:{self.port}",
        }.items():
            site = re.sub(example, str(ours), site)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        paths = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        (self.folder / "nginx.conf").write_text(
            f"daemon off; pid nginx.pid; events {{}} http {{ access_log off; {paths}\n{site} }}"
        )
        program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
        program = program or missing("nginx", "Install it: apt-get install nginx-light")
        self.run([program, "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"])
