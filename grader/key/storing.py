"""The practice key as a kit ships it: every answer worked out, and no code of the reference."""

import pickle
import zlib

from grader.course.importing import import_from
from grader.course.layout import KEYS_FOLDER, PUBLIC_PACKAGE, Course
from grader.key.model import AssignmentKey, Case, CheckKey, ExerciseKey, Variant


def kit_files(assignment: str, key: AssignmentKey) -> dict[str, bytes]:
    """The files that hold the key, by their path in the public package."""
    frozen = {name: _freeze(exercise) for name, exercise in key.items()}
    return {
        f"{KEYS_FOLDER}/{assignment}.key": zlib.compress(pickle.dumps(frozen, protocol=5)),
        f"{KEYS_FOLDER}/{assignment}.txt": "\n".join(key).encode(),
    }


def read_key(course: Course, assignment: str) -> AssignmentKey:
    import_from(course, PUBLIC_PACKAGE)
    content = (course.public / KEYS_FOLDER / f"{assignment}.key").read_bytes()
    key: AssignmentKey = pickle.loads(zlib.decompress(content))
    return key


def _freeze(exercise: ExerciseKey) -> ExerciseKey:
    variants = [exercise.reference, *exercise.mistakes]
    bare = {variant: Variant(variant.diagnoses, None) for variant in variants}

    def answered(case: Case, by: list[Variant]) -> Case:
        questions = [None, *case.method.questions(case.arguments)]
        tables = {
            bare[variant]: pickle.dumps(
                {asked: case.outcome(variant, asked) for asked in questions}
            )
            for variant in by
        }
        return Case(case.method, case.packed, tables)

    def with_prefixes(case: Case) -> Case:
        frozen = answered(case, variants)
        frozen.prefixes = [(where, answered(start, variants[:1])) for where, start in case.prefixes]
        return frozen

    checks = [
        CheckKey(check.title, check.points, [with_prefixes(case) for case in check.cases])
        for check in exercise.checks
    ]
    reference, *mistakes = bare.values()
    return ExerciseKey(exercise.name, exercise.parameters, checks, reference, mistakes)
