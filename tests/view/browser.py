"""Opens a page in headless Chromium."""

import html
import json
import os
import re
import subprocess


def probed(tmp_path, page, *more_flags):
    """The JSON that the page's own script leaves as its body."""
    path = tmp_path / "page.html"
    path.write_text(page, "utf-8")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync dump-dom"
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags += " no-sandbox"
    command = ["chromium", *(f"--{flag}" for flag in [*flags.split(), *more_flags])]
    command += [f"--user-data-dir={tmp_path / 'profile'}", path.as_uri()]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True)
    return json.loads(html.unescape(re.search("<body>(.*)</body>", result.stdout, re.S)[1]))
