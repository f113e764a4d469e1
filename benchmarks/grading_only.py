"""Grade as `batch` does, and write nothing: grading_only.py SUBMISSIONS ASSIGNMENT WORKERS.

It prints the number of students. waits.py sets its time against that of `batch`.
"""

import sys
from pathlib import Path

from grader.course.finding import find_course
from grader.course.seed import secret_seed
from grader.grading.workers import Job, dispatch, local_workers, place_order
from grader.platforms.download import open_download

course = find_course()
order = place_order(course, [sys.argv[2]], secret_seed(course), sandbox=True)
with open_download(Path(sys.argv[1]), course.settings.limits) as download:
    jobs = (Job(each, download.read(each), "") for each in download.submissions)
    print(sum(1 for _ in dispatch(order, jobs, local_workers(int(sys.argv[3])))))
