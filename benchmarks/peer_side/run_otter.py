"""Grade with otter's API, and print the scores: run_otter.py AUTOGRADER_ZIP WORKERS FILE..."""

import json
import sys
from concurrent.futures import ProcessPoolExecutor

from otter.api import grade_submission  # type: ignore[import-not-found]


def scores(file: str) -> dict[str, float]:
    results = grade_submission(file, sys.argv[1], quiet=True)
    return {
        result.test_case.name: result.test_case.points * result.passed
        for test_file in results.results.values()
        for result in test_file.test_case_results
    }


if __name__ == "__main__":
    with ProcessPoolExecutor(int(sys.argv[2])) as pool:
        print(json.dumps(list(pool.map(scores, sys.argv[3:]))))
