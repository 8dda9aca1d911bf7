"""The command line and the output that all benchmarks share."""

import argparse
import json
from collections.abc import Mapping


def parser(description: str | None) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    options.add_argument("--json", action="store_true", help="print one flat object of figures")
    options.add_argument("--quick", action="store_true", help="shrink the run to under a minute")
    return options


def show(figures: Mapping[str, float], *, as_json: bool) -> None:
    if as_json:
        print(json.dumps({name: round(float(value), 4) for name, value in figures.items()}))
        return
    width = max(map(len, figures))
    for name, value in figures.items():
        shown = f"{value:,}" if isinstance(value, int) else f"{value:,.3f}"
        print(f"{name:<{width}}  {shown:>12}")
