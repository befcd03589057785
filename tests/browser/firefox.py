"""The system's Firefox, driven over WebDriver BiDi, which it speaks with no driver in between."""

import json
import os
import socket
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from itertools import count

from websockets.sync.client import connect

from tests.support.programs import require
from tests.support.waiting import eventually

PATIENCE_S = 60
# Firefox applies its own preferences for automation too, but only once it has started.
QUIET = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.startup.page": 0,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
}
# Each would start a process.
LIGHT = {"dom.ipc.processPrelaunch.enabled": False, "fission.autostart": False}


class Firefox:
    def __init__(self, connection):
        self.errors = []
        self._connection, self._ids = connection, count(1)
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["log.entryAdded"])
        self._tab = self.call("browsingContext.getTree")["contexts"][0]["context"]

    def call(self, method, **params):
        number = next(self._ids)
        self._connection.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._connection.recv(PATIENCE_S))).get("id") != number:
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def in_tab(self, method, **params):
        return self.call(method, context=self._tab, **params)

    def open(self, url):
        self.in_tab("browsingContext.navigate", url=url, wait="complete")

    def find(self, selector):
        locator = {"type": "css", "value": selector}
        return self.in_tab("browsingContext.locateNodes", locator=locator)["nodes"]

    def point_at(self, selector):
        """A step for `use_mouse`."""
        origin = {"type": "element", "element": {"sharedId": self.find(selector)[0]["sharedId"]}}
        return {"type": "pointerMove", "origin": origin, "x": 0, "y": 0}

    def use_mouse(self, steps):
        self.in_tab(
            "input.performActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}]
        )

    def before_each_page(self, function):
        self.call("script.addPreloadScript", functionDeclaration=function)


@contextmanager
def running(profile):
    program = require("firefox-esr", "Install it: apt-get install firefox-esr")
    with ExitStack() as stack:
        # Whatever still wants the internet meets a proxy that refuses. Loopback needs no proxy.
        dead_end = stack.enter_context(socket.socket())
        dead_end.bind(("127.0.0.1", 0))
        _write_preferences(profile, QUIET | LIGHT | _proxy(*dead_end.getsockname()))
        process = stack.enter_context(
            subprocess.Popen(
                [
                    program,
                    "--headless",
                    "--no-remote",
                    "--profile",
                    profile,
                    "--remote-debugging-port=0",
                ],
                # The second makes a connection beyond this machine fatal.
                env=os.environ | {"HOME": str(profile), "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"},
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        )
        stack.callback(process.terminate)
        url = eventually(lambda: _session_url(profile), PATIENCE_S)
        yield Firefox(
            stack.enter_context(connect(url, proxy=None, open_timeout=PATIENCE_S, max_size=None))
        )


def _proxy(host, port):
    settings = {"type": 1, "http": host, "http_port": port, "ssl": host, "ssl_port": port}
    settings |= {"failover_direct": False, "allow_bypass": False}
    return {f"network.proxy.{name}": value for name, value in settings.items()}


def _write_preferences(profile, preferences):
    lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items()]
    (profile / "user.js").write_text("".join(lines))


def _session_url(profile):
    with suppress(FileNotFoundError, ValueError):  # Not written yet.
        server = json.loads((profile / "WebDriverBiDiServer.json").read_text())
        return f"ws://{server['ws_host']}:{server['ws_port']}/session"
    return None
