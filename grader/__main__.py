"""`python -m grader`, for where the `grader` command is not on the PATH."""

import sys

if __name__ == "__main__":
    # Python puts the current folder first, where a student's json.py would replace the real one.
    if not (sys.flags.isolated or getattr(sys.flags, "safe_path", False)):
        sys.path.append(sys.path.pop(0))
    from grader.commands import main

    main(prog_name="grader")
