"""Prints the size of a semigroup by libsemigroups, and the seconds that counting took."""

import json
import re
import sys
import time
from pathlib import Path

from libsemigroups_pybind11 import FroidurePin, ReportGuard, Transf


def main(gap_file: str) -> None:
    terms = re.findall(r"Transformation\((\[[0-9,]+\])\)", Path(gap_file).read_text())
    generators = [Transf([point - 1 for point in json.loads(term)]) for term in terms]
    ReportGuard(False)
    start = time.perf_counter()
    size = FroidurePin(generators).size()
    print(size, time.perf_counter() - start)


if __name__ == "__main__":
    main(sys.argv[1])
