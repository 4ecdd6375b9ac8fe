#!/usr/bin/env python3
"""Rewrites what the manual derives from the code: docs/parameters.md, and each listing under <!-- include PATH -->."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LISTING = re.compile(r"(<!-- include (\S+) -->\n```\w*\n).*?^```$", re.DOTALL | re.MULTILINE)


def wanted_pages(dogm: Path) -> dict[Path, str]:
    def current_listing(match: re.Match[str]) -> str:
        return match[1] + (ROOT / match[2]).read_text("utf-8") + "```"

    pages = {
        page: LISTING.sub(current_listing, page.read_text("utf-8"))
        for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    }
    pages[ROOT / "docs/parameters.md"] = subprocess.check_output([dogm, "config", "--markdown"], encoding="utf-8")
    return pages


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dogm", type=Path, default=ROOT / "build/release/bin/dogm", help="the command to ask")
    parser.add_argument("--check", action="store_true", help="change nothing, and fail if a page is out of date")
    arguments = parser.parse_args()
    status = 0
    for page, text in wanted_pages(arguments.dogm).items():
        if page.exists() and page.read_text("utf-8") == text:
            continue
        if arguments.check:
            print(f"{page.relative_to(ROOT)} is out of date: run scripts/update_docs.py", file=sys.stderr)
            status = 1
        else:
            page.write_text(text, "utf-8")
    return status


if __name__ == "__main__":
    sys.exit(main())
