"""Run `nbdev_test`, and catch what it lets pass: a stale export, a mistyped directive, a shell line, no notebooks."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from barec_dev.testing.checks import scratch

ROOT = Path(__file__).resolve().parent.parent
TOOLS = Path(sysconfig.get_path("scripts"))
FLAGS = ("download", "testdata", "browser", "slow")
DIRECTIVE = re.compile(rf"#\s*\|\s*(default_exp [\w.]+|export|hide|{'|'.join(FLAGS)})\s*")


def cell_faults(notebook: Path) -> list[str]:
    """Lines that nbdev would ignore, or whose failure it would."""
    faults = []
    for cell in json.loads(notebook.read_text(encoding="utf-8"))["cells"]:
        at_top = True
        for line in "".join(cell["source"]).splitlines() if cell["cell_type"] == "code" else []:
            is_directive = bool(re.match(r"\s*#\s*\|", line))
            if is_directive and not (at_top and DIRECTIVE.fullmatch(line)):
                faults.append(f"{notebook}: unknown or misplaced directive: {line}")
            if re.match(r"\s*(\w+\s*=\s*)?(![^=]|%%?(sh|bash|system|sx)\b)", line):
                faults.append(f"{notebook}: a shell line can fail unnoticed; use subprocess: {line}")
            at_top &= is_directive
    return faults


def modules(root: Path) -> dict[Path, str]:
    found = (path for path in (root / "barec").rglob("*.py") if path.name != "_modidx.py")
    return {path.relative_to(root): path.read_text(encoding="utf-8") for path in found}


def export_faults() -> list[str]:
    """Modules that a fresh export would write differently, or not at all."""
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(ROOT / "nbs", Path(copy, "nbs"))
        shutil.copy(ROOT / "settings.ini", copy)
        subprocess.run([TOOLS / "nbdev_export"], cwd=copy, check=True)
        fresh, current = modules(Path(copy)), modules(ROOT)
    return [
        f"{path} is stale: run nbdev_export" if path in fresh else f"{path} has no notebook: delete it"
        for path in sorted(fresh.keys() | current.keys())
        if fresh.get(path) != current.get(path)
    ]


def run_notebooks(path: Path, flags: list[str], names: list[str]) -> tuple[int, int]:
    """How many notebooks passed, and how many failed."""
    command = [TOOLS / "nbdev_test", "--do_print", "--path", path.resolve(), "--flags", " ".join(flags)]
    command += ["--file_re", f"^({'|'.join(map(re.escape, names))})$"]
    # The notebooks already run side by side, one for each core.
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONUNBUFFERED": "1"}
    environment["BAREC_CACHE"] = str(scratch())
    started, lines = 0, []
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as test:
        for line in test.stdout:
            started += line.count("Starting /")
            lines.append(line)
            if not line.startswith("Starting /"):
                print(line.replace(f"{ROOT}/", ""), end="", flush=True)
    named = "".join(lines).partition("Failed On The Following Notebooks")[2].count(".ipynb")
    failed = named or int(test.returncode != 0 or not started)
    return max(0, started - failed), failed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("flags", nargs="*", help=f"also run the cells with these flags: {', '.join(FLAGS)}")
    parser.add_argument("--path", type=Path, default=ROOT / "nbs", help="a notebook or a folder of them")
    parser.add_argument("--flagged", action="store_true", help="only the notebooks that have such cells")
    arguments = parser.parse_args()
    if unknown := set(arguments.flags) - set(FLAGS):
        parser.error(f"unknown flag {', '.join(unknown)}")

    notebooks = [path for path in (ROOT / "nbs").rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts]
    faults = [fault for notebook in notebooks for fault in cell_faults(notebook)] + export_faults()
    print(*faults, sep="\n", end="\n" * bool(faults))
    marks = [f"#| {flag}" for flag in arguments.flags] if arguments.flagged else [""]
    names = [path.name for path in notebooks if any(mark in path.read_text(encoding="utf-8") for mark in marks)]
    passed, failed = (0, len(faults)) if faults else run_notebooks(arguments.path, arguments.flags, names)
    print(f"{passed} passed, {failed} failed")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
