"""Time a clean build, and measure each notebook's time, peak memory and page weight."""

import re
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil
import results

ROOT = Path(__file__).parents[1]


def megabytes(process):
    """Resident memory of the kernel and its workers. Shared pages count once per process."""
    total = 0
    for child in process.children(recursive=True):
        with suppress(psutil.Error):
            total += child.memory_info().rss
    return total / 1e6


def page_megabytes(page):
    images = set(re.findall(r'src="(\.\./_images/[^"]+)"', page.read_text(encoding="utf-8")))
    return sum(path.stat().st_size for path in [page, *(page.parent / i for i in images)]) / 1e6


with tempfile.TemporaryDirectory() as folder:
    log, peaks, start = Path(folder, "log"), {}, time.perf_counter()
    command = [Path(sys.executable).with_name("jupyter-book"), "build", ROOT, "-W", "-n"]
    with log.open("w") as output:
        build = psutil.Popen([*command, "--path-output", folder], stdout=output, stderr=output)
        while build.poll() is None:
            if started := re.findall(r"([\w-]+)\.ipynb: Starting", log.read_text()):
                with suppress(psutil.Error):
                    peaks[started[-1]] = max(peaks.get(started[-1], 0), megabytes(build))
            time.sleep(0.25)
    total = time.perf_counter() - start
    if build.returncode:
        sys.exit(log.read_text())
    timed = re.findall(r"([\w-]+)\.ipynb: Executed notebook in (\S+)", log.read_text())
    rows = [("the whole build", total, max(peaks.values()), None)]
    for name, seconds in timed:
        weight = page_megabytes(Path(folder, "_build/html/notebooks", f"{name}.html"))
        rows.append((name, float(seconds), peaks[name], weight))
    results.save("build", pd.DataFrame(rows, columns=["page", "seconds", "memory_mb", "page_mb"]))
