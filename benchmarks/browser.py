"""What a user waits for in Chromium, timed inside the page."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from playwright.sync_api import Page, sync_playwright
from tests.servers import Client, Server, find_chromium

from benchmarks.harness import Result

# Clicks, and gives the milliseconds until a frame has the text in the first element that matches.
CLICK_AND_WAIT = """async (button, [selector, text]) => {
    const start = performance.now();
    button.click();
    while (!document.querySelector(selector)?.textContent.includes(text)) {
        if (performance.now() - start > 60000) throw new Error(`${text} never showed`);
        await new Promise(requestAnimationFrame);
    }
    await new Promise(requestAnimationFrame);
    return performance.now() - start;
}"""
# Scrolls as a fast wheel does, and gives each frame's milliseconds.
SCROLL = """async (grid, frames) => {
    const times = [];
    let last = await new Promise(requestAnimationFrame);
    while (times.length < frames) {
        grid.scrollBy(10, 100);
        const now = await new Promise(requestAnimationFrame);
        times.push(now - last);
        last = now;
    }
    return times;
}"""


def sample_click(page: Page, client: Client, repeats: int) -> Result:
    """Each click imports and mines the sample afresh. The first only warms the server."""
    times = []
    for _ in range(1 + repeats):
        page.goto("/")
        card = page.get_by_role("button", name="COMPAS recidivism ").filter(has_text="ProPublica")
        times.append(card.evaluate(CLICK_AND_WAIT, ["main", "African-American"]))
        page.goto("about:blank")
        for dataset in client.ok("GET", "/datasets"):
            client.ok("DELETE", f"/datasets/{dataset['id']}")
    case, slowest = "COMPAS: click to subgroups, median", f"slowest {max(times[1:]):.0f} ms"
    return Result(case, median(times[1:]), "ms", at_most=1000, detail=slowest)


def large_table(page: Page, client: Client, rows: int) -> Iterator[Result]:
    values = np.random.default_rng(0).integers(10**6, 10**7, size=(rows, 50))
    table = pd.DataFrame(values).add_prefix("c")
    page.goto(f"/datasets/{client.add_table(table)}")
    grid, case = page.get_by_role("grid"), f"{rows:,} × 50"
    grid.get_by_role("gridcell").first.scroll_into_view_if_needed()
    sorts = [
        grid.get_by_role("button", name=name, exact=True).evaluate(
            CLICK_AND_WAIT, ["[role=grid] [aria-rowindex='2']", str(table[name].min())]
        )
        for name in ("c0", "c1", "c2")
    ]
    yield Result(f"{case}: sort, slowest of {len(sorts)}", max(sorts), "ms", at_most=300)
    frames = grid.evaluate(SCROLL, min(300, rows // 20))
    yield Result(
        f"{case}: a frame while scrolling, 95th percentile",
        np.percentile(frames, 95),
        "ms",
        at_most=50,
        detail=f"median {median(frames):.0f} ms",
    )


def run(quick: bool) -> Iterator[Result]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder, "data")) as server,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_chromium()) as browser,
    ):
        page = browser.new_page(base_url=server.url, viewport={"width": 1280, "height": 900})
        page.goto(server.link)
        yield sample_click(page, server.client, 1 if quick else 5)
        yield from large_table(page, server.client, 1_000 if quick else 100_000)
