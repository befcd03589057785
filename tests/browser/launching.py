"""Finding Chromium, and its flags."""

import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.programs import missing

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# Browsers treat loopback as secure. Under this name it is as plain as an office's network.
OFFICE = "--host-resolver-rules=MAP kontor.test 127.0.0.2"
# No test reads a pixel, and without a graphics card they are half the cost of a move. With no
# memory for tiles, Chromium lays out, paints, animates and hit-tests as ever, but rasterises none.
NO_PIXELS = ["--disable-gpu", "--force-gpu-mem-available-mb=0"]
DISABLED_FEATURES = [
    # Each new window would start processes for its address bar, and a spare one.
    "InitialWebUI",
    "PreloadTopChromeWebUI",
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "WebUIOmniboxPopup",
    "WebUIReloadButton",
    # Playwright's own, repeated because only the last --disable-features counts.
    "AimEnabled",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
    "SuppressFullscreenFromUnfocusedView",
    "ThirdPartyStoragePartitioning",
]
# One renderer for all of a context's pages, and no process for the GPU or the network.
FEW_PROCESSES = [
    "--process-per-site",
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2",
]
# No page lives long enough for optimised code to pay.
NO_OPTIMISER = "--js-flags=--no-opt --no-maglev --no-flush-bytecode"
# For the back-forward cache, each navigation builds a new frame and compositor.
HISTORY_FEATURES = ["BackForwardCache", "ProactivelySwapBrowsingInstance", "RenderDocument"]


def flags(with_history):
    disabled = ",".join(DISABLED_FEATURES + ([] if with_history else HISTORY_FEATURES))
    lighter = [*NO_PIXELS, *FEW_PROCESSES, NO_OPTIMISER, f"--disable-features={disabled}"]
    return [*QUIET, OFFICE, *lighter, *["--enable-bfcache"] * with_history]


def find_chromium(playwright):
    if on_path := next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None):
        return on_path
    own = Path(playwright.chromium.executable_path)
    if not own.exists():
        install = [sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]
        subprocess.run(install, check=False, capture_output=True)
    return own if own.exists() else missing("Chromium", "Install it: apt-get install chromium")
