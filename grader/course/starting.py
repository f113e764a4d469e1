"""`grader new`: a course with one small assignment, which already validates."""

import json
import re
from pathlib import Path
from string import Template

from grader.course.finding import find_course
from grader.course.layout import PUBLIC_PACKAGE, SETTINGS_FILE, STAFF_PACKAGE
from grader.course.stubs import write_stubs
from grader.errors import UsageError
from grader.storage import write_whole

STARTER = Path(__file__).with_name("starter")
FILES = {
    SETTINGS_FILE: "settings.txt",
    f"{STAFF_PACKAGE}/warmup.py": "exercise.txt",
    f"{STAFF_PACKAGE}/checks/warmup.py": "checks.txt",
    f"{STAFF_PACKAGE}/mistakes/warmup.py": "mistakes.txt",
}
PACKAGES = {
    PUBLIC_PACKAGE: "What students may see: stubs, handouts, and what their checks need.",
    STAFF_PACKAGE: "What only staff see: a solution for each assignment, its checks and mistakes.",
}


def start_course(folder: Path) -> list[Path]:
    """Returns the files to look at first."""
    for taken in (SETTINGS_FILE, *PACKAGES):
        if (folder / taken).exists():
            raise UsageError(
                f"{folder / taken} already exists. Choose a new folder for the course."
            )
    title = folder.resolve().name
    name = "-".join(re.findall(r"[a-z0-9]+", title.lower())) or "course"
    texts = {f"{package}/__init__.py": f'"""{about}"""\n' for package, about in PACKAGES.items()}
    for path, source in FILES.items():
        template = Template((STARTER / source).read_text("utf-8"))
        texts[path] = template.substitute(name=name, title=json.dumps(title, ensure_ascii=False))
    for path, text in texts.items():
        try:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(
                f"Cannot make {folder}: {error.strerror}. Choose another place."
            ) from error
        write_whole(folder / path, text)
    write_stubs(find_course(folder), [])
    return [folder / path for path in FILES]
