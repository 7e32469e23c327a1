"""How the tests start Chromium: the one that $CHROMIUM names, or else one on PATH, or else Playwright's own."""

import os
import shutil

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
EXECUTABLE = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
LAUNCH = {
    "executable_path": EXECUTABLE,
    "args": ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"],
}
TIMEOUT_MS = int(os.environ.get("TIMEOUT_MS", 60_000))

if __name__ == "__main__":  # make sure that there is one
    import subprocess
    import sys

    if not EXECUTABLE and subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"]).returncode:
        sys.exit("No Chromium: install it (on Debian, `apt-get install chromium`) or set CHROMIUM to its path.")
