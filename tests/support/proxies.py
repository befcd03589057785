"""Caddy and nginx on loopback, with the project's own configuration files."""

import os
import re
import shlex
import shutil
import signal
import socket
import ssl
import subprocess
from pathlib import Path

from tests.support.programs import missing, require
from tests.support.server import ROOT
from tests.support.services import Service, free_port


def documented(start):
    """The line of docs/deploying.md that begins so."""
    (line,) = re.findall(f"^{start}.*", (ROOT / "docs" / "deploying.md").read_text(), re.MULTILINE)
    return line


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
        self.plain_port = free_port()

    @property
    def log(self):
        return "".join(path.read_text() for path in self.folder.glob("*.log"))

    def tls(self):
        context = ssl.create_default_context(cafile=self.certificate)
        # A TLS 1.3 session ticket comes while a bot's other thread writes, which can hang both.
        context.maximum_version = ssl.TLSVersion.TLSv1_2
        return context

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
        environment |= {"HTTP_PORT": str(self.plain_port), "HTTPS_PORT": str(self.port)}
        program = require("caddy", "Install it: apt-get install caddy")
        self.run(["/bin/sh", "-c", 'exec "$0" run >caddy.log 2>&1', program], env=environment)


class Nginx(Proxy):
    """Under a copy of Debian's own configuration, after the documented steps."""

    def start(self):
        program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
        default_site = Path("/etc/nginx/sites-available/default")
        if not (program and default_site.exists()):
            missing("Debian's nginx", "Install it: apt-get install nginx-light")
        self.certificate, key = make_certificate(self.folder)
        self.folder.chmod(0o755)  # Its workers give up root.
        places = {
            r"/etc/\S+fullchain.pem": self.certificate,
            r"/etc/\S+privkey.pem": key,
            r"/etc/nginx/(?=conf.d|sites-enabled)|/var/log/nginx/|/run/": f"{self.folder}/",
            "/etc/nginx/modules-enabled": self.folder / "modules-enabled",
            "kabale.example": "localhost",
            "127.0.0.1:8000": self._upstream,
            "listen 80": f"listen 127.0.0.1:{self.plain_port}",
            "listen 443": f"listen 127.0.0.1:{self.port}",
            r"listen \[::\].*": "",
        }
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        for name, text in {
            "nginx.conf": Path("/etc/nginx/nginx.conf").read_text(),
            "sites-enabled/default": default_site.read_text(),
            "conf.d/site.conf": self._edit((ROOT / "deploy" / "nginx.conf").read_text()),
            "conf.d/paths.conf": "".join(f"{kind}_temp_path {kind};" for kind in kinds),
        }.items():
            for theirs, ours in places.items():
                text = re.sub(theirs, str(ours), text)
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_text(text)
        *step, _its_file = shlex.split(documented("sed -i"))
        subprocess.run([*step, self.folder / "nginx.conf"], check=True)
        options = ["-p", self.folder, "-c", "nginx.conf", "-e", "error.log", "-g", "daemon off;"]
        self.run(["prlimit", "--nofile=1024:", program, *options])  # As systemd starts it.
