"""The web page's speed, and how well a document's score follows the school grade."""

import http.client
import json
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import polars as pl
from scipy.stats import spearmanr

import barec
from barec.grading import reading
from barec.grading.grades import shipped_grader
from barec.tasks.corpus import load_corpus
from barec_dev.benchmarks.measurement import side_by_side
from barec_dev.testing.browser import in_browser, served, settled


def text_of(words: int, sentences: pl.Series | None = None) -> str:
    """About so many words, in paragraphs of five sentences. By default they are the bundled sample's, repeated."""
    sentences = load_corpus().splits["train"].rows["text"] if sentences is None else sentences
    sentences = pl.concat([sentences] * (1 + words // sentences.str.count_matches(r"\S+").sum()))
    kept = sentences.filter(sentences.str.count_matches(r"\S+").cum_sum() <= words).str.strip_chars_end(". ") + "."
    return "\n\n".join(" ".join(kept[start : start + 5]) for start in range(0, len(kept), 5))


def _waited(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def api_against_grade(text: str, turns: int = 50) -> pl.DataFrame:
    """The page's request to a real server, and `barec.grade`. They take turns, and are timed by the clock."""
    asked = {"text": text, "target": 9, "language": "ar", "places": True}
    with served() as address, closing(http.client.HTTPConnection(urlsplit(address).netloc)) as connection:

        def regrade() -> None:
            connection.request("POST", "/api/grade", json.dumps(asked, ensure_ascii=False).encode())
            assert json.load(connection.getresponse())["sentences"]

        laps = [(_waited(lambda: barec.grade(text, target=9)), _waited(regrade)) for _ in range(turns + 1)]
    direct, through = np.median(laps[1:], axis=0).tolist()
    job, note = f"Regrade {len(text.split()):,} words", f"median of {turns}"
    return side_by_side(job, ("barec.grade", direct, note), ("POST /api/grade", through, note))


_WATCH = """() => {
  window.keys = [], window.stalls = [0];
  const shown = (start) => setTimeout(() => keys.push(performance.now() - start));
  addEventListener("keydown", ({ timeStamp }) => requestAnimationFrame(() => shown(timeStamp)));
  const observer = new PerformanceObserver((list) => stalls.push(...list.getEntries().map((task) => task.duration)));
  observer.observe({ type: "longtask" });
}"""


def typing_in(text: str, typed: str = " ثم عاد الولد إلى البيت مع أمه في المساء.") -> pl.DataFrame:
    """Milliseconds in Chromium: to paste a text, to show each key, and to regrade after the last."""

    def visit(page: Any) -> dict[str, float]:
        page.context.grant_permissions(["clipboard-write"])
        page.evaluate("text => navigator.clipboard.writeText(text)", text)
        page.evaluate(_WATCH)
        page.focus("#text")
        pasting = _waited(lambda: (page.keyboard.press("Control+V"), page.wait_for_selector("#shading span")))
        page.evaluate("keys.length = 0")
        keyboard = page.context.new_cdp_session(page)  # Playwright sends no key events for Arabic letters
        for letter in typed:
            page.wait_for_timeout(150)
            keyboard.send("Input.dispatchKeyEvent", {"type": "keyDown", "text": letter, "key": letter})
            keyboard.send("Input.dispatchKeyEvent", {"type": "keyUp", "key": letter})
        regrading = _waited(lambda: settled(page))
        assert typed in page.input_value("#text")
        keys, stalls = page.evaluate("[keys, stalls]")
        return {
            "paste to shading": 1000 * pasting,
            "key to screen, median": float(np.median(keys)),
            "key to screen, slowest": max(keys),
            "longest stall": max(stalls),
            "last key to new grades": 1000 * regrading,
        }

    with served() as address:
        return pl.DataFrame({"words": len(text.split()), **in_browser(visit, address)})


def against_school_grades(passages: Path, resamples: int = 1000) -> pl.DataFrame:
    """Spearman's correlation of each measure with the school grade of DARES's passages, with a 95% interval."""
    import textstat

    rows = pl.read_csv(passages)
    texts, years = rows["text"].to_list(), rows["school_grade"].to_numpy()
    grader = shipped_grader()
    sentences = pl.concat(reading.of_pasted(text, document=str(at)) for at, text in enumerate(texts))
    documents = sorted(
        grader.presenter.summaries().of(grader.grades(sentences)), key=lambda each: int(each["document"])
    )
    measures = {
        "score": [each["score"] for each in documents],
        "median level": [each["median"] for each in documents],
        "words a sentence": [each["words"] / each["graded"] for each in documents],
        "OSMAN, negated": [-textstat.osman(text) for text in texts],  # it rises with ease
    }
    draws, found = np.random.default_rng(0).integers(len(years), size=(resamples, len(years))), []
    for name, values in measures.items():
        values = np.array(values, float)
        low, high = np.percentile([spearmanr(values[draw], years[draw])[0] for draw in draws], [2.5, 97.5])
        found.append({"measure": name, "spearman": spearmanr(values, years)[0], "low": low, "high": high})
    return pl.DataFrame(found)
