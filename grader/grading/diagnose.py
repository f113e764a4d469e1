"""Naming a mistake by behaviour. A wrong name is worse than none."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations, groupby

from grader.course.key.cases import ExerciseKey, Variant
from grader.errors import CourseError
from grader.grading.judge import Verdict
from grader.methods.base import UNLIKE
from grader.methods.compare import NO_RETURN, NOT_A_NUMBER, WRONG_SHAPE, holds_not_finite, leaves
from grader.model.result import Diagnosis

WRONG_SIGNATURE = Diagnosis(
    "wrong-signature",
    "The function cannot take its arguments by position. Keep the stub's parameters, in their "
    "order. You may rename them, and add more that have defaults.",
)

OF_FORM = {NO_RETURN, NOT_A_NUMBER, WRONG_SHAPE, WRONG_SIGNATURE}

QUICK_SECONDS = 0.001  # slower cases are compared last, which changes nothing but the time
SCREENING_CASES = 8
# A pair is still tried if this many screening cases speak against it. One mistake can change the
# numbers so that the other starts to matter, and a random run can miss a mistake by luck.
SURPRISES = 1

Rank = tuple[int, float]  # the failed cases that a mistake leaves unexplained, and its distance


def diagnose(
    exercise: ExerciseKey, verdicts: list[Verdict], tries_pairs: bool = False
) -> list[Diagnosis]:
    """The known mistakes that explain the verdicts. Trying pairs of them takes the reference."""
    found = list(_by_breach(exercise, verdicts))
    aspects: dict[str, list[Verdict]] = {}
    # Small failed cases come first, as they rule most mistakes out at the least cost.
    for verdict in sorted(verdicts, key=lambda v: (not v.failed, len(v.case.packed))):
        aspects.setdefault(verdict.case.method.aspect, []).append(verdict)
    failed = [group for group in aspects.values() if group[0].failed]
    sound = [
        v for g in aspects.values() if not g[0].failed for v in g if not v.case.method.dependent
    ]
    explained = set()
    for group in [group for group in failed if not group[0].case.method.dependent] or failed:
        closest = _closest(exercise.mistakes, group, sound, verdicts)
        if tries_pairs and not closest and group[0].case.method.exact:
            closest = _closest(_pairs(exercise, group), group, sound, verdicts)
        found += _shared(closest)
        if _shared(closest):
            explained.add(group[0].case.method.aspect)
    for verdict in verdicts:
        # A judge's guess from one case gives way to a mistake that explains them all.
        guess = verdict.fault.diagnosis if verdict.fault else None
        if guess and (guess in OF_FORM or verdict.case.method.aspect not in explained):
            found.append(guess)
        if verdict.observation.stop and verdict.observation.stop.kind == "signature":
            found.append(WRONG_SIGNATURE)
    return list(dict.fromkeys(found))


def _by_breach(exercise: ExerciseKey, verdicts: list[Verdict]) -> Iterator[Diagnosis]:
    """A broken rule names the mistake that breaks it, whatever else is wrong."""
    breaches: dict[str, list[Verdict]] = {}
    for verdict in verdicts:
        if (stop := verdict.observation.stop) and stop.kind == "breach":
            breaches.setdefault(stop.tag, []).append(verdict)
    for broken in breaches.values():
        # Some rules are broken by chance, so a mistake may keep one on the first case.
        alike = ([m for m in exercise.mistakes if _fails_alike(verdict, m)] for verdict in broken)
        suspects = next(filter(None, alike), [])
        if not _shared(suspects):
            suspects = [mistake for mistake in suspects if not _differences(mistake, verdicts)]
        yield from _shared(suspects)


def _closest(
    mistakes: Iterable[Variant],
    aspect: list[Verdict],
    sound: list[Verdict],
    everything: list[Verdict],
) -> list[Variant]:
    if not any(_can_be_explained(verdict) for verdict in aspect):
        return []
    fits = [(rank, mistake) for mistake in mistakes if (rank := _rank(mistake, aspect))]
    fits.sort(key=lambda fit: fit[0])
    for _, tied in groupby(fits, key=lambda fit: fit[0]):
        # A mistake that would also spoil an aspect that the student has right is not theirs.
        closest = [mistake for _, mistake in tied if not _differences(mistake, sound)]
        if closest and not _shared(closest):
            differences = {mistake: _differences(mistake, everything) for mistake in closest}
            closest = [m for m in closest if differences[m] == min(differences.values())]
        if closest:
            return closest
    return []


def _rank(mistake: Variant, aspect: list[Verdict]) -> Rank | None:
    """None unless the mistake explains a failed case and no case rules it out."""
    distances = []
    unexplained = by_value = by_exception = compared = 0
    for verdict in sorted(aspect, key=lambda v: max(v.case.seconds, QUICK_SECONDS)):
        if verdict.observation.stop:
            alike = verdict.observation.stop.kind == "raised" and _fails_alike(verdict, mistake)
            by_exception += alike
            unexplained += not alike
            compared += alike and not verdict.case.recalled(mistake).stop  # it gave NaN
        elif (distance := _distance(verdict, mistake)) is None:
            unexplained += verdict.failed
        elif distance == UNLIKE:
            return None
        else:
            distances.append(distance)
            compared += 1
            by_value += verdict.failed
    # Many slips raise the same exception, so that alone has to fit every case.
    return (
        (unexplained, math.fsum(distances))
        if by_value or (by_exception and compared and not unexplained)
        else None
    )


def _can_be_explained(verdict: Verdict) -> bool:
    stop = verdict.observation.stop
    return stop.kind == "raised" if stop else verdict.failed


def _distance(verdict: Verdict, mistake: Variant) -> float | None:
    return verdict.case.distance(verdict.observation.value, mistake)


def _differences(mistake: Variant, verdicts: list[Verdict]) -> int:
    return sum(not v.observation.stop and _distance(v, mistake) == UNLIKE for v in verdicts)


def _fails_alike(verdict: Verdict, mistake: Variant) -> bool:
    mine, theirs = verdict.observation.stop, verdict.case.recalled(mistake)
    assert mine
    if theirs.stop:
        return (mine.kind, mine.tag) == (theirs.stop.kind, theirs.stop.tag)
    # Python's numbers raise where numpy's give NaN.
    return mine.tag == "ZeroDivisionError" and holds_not_finite(theirs.value)


def _shared(mistakes: list[Variant]) -> list[Diagnosis]:
    first = mistakes[0].diagnoses if mistakes else ()
    return [named for named in first if all(named in other.diagnoses for other in mistakes)]


def _pairs(exercise: ExerciseKey, aspect: list[Verdict]) -> Iterator[Variant]:
    """Two mistakes at once, from those that spoil this aspect but no case that was passed."""
    # Many pairs give an empty or a constant answer, and so does work that is hardly begun.
    wrong = [verdict.observation.value for verdict in aspect if verdict.fault]
    if len({repr(leaf) for leaf in leaves(wrong)}) < 2:
        return
    by_time = sorted(aspect, key=lambda verdict: verdict.case.seconds)
    passed = [verdict.case for verdict in by_time if not verdict.failed]
    failed = [verdict.case for verdict in by_time if verdict.failed]
    suspects = [
        mistake
        for mistake in exercise.mistakes
        if not any(case.catches(mistake, exercise.reference) for case in passed)
        and any(case.catches(mistake, exercise.reference) for case in failed)
    ]
    # Where only one of two mistakes acts, the pair mostly acts as that one does. Asking that first
    # spares compiling and running all but a few of some thousand pairs.
    sample = [verdict for verdict in aspect if verdict.fault][:SCREENING_CASES]
    idle, unlike = {}, {}
    for mistake in suspects:
        acts = [verdict.case.catches(mistake, exercise.reference) for verdict in sample]
        idle[mistake] = {at for at in range(len(sample)) if not acts[at]}
        unlike[mistake] = {
            at
            for at, each in enumerate(sample)
            if not acts[at] or _distance(each, mistake) == UNLIKE
        }
    for pair in combinations(suspects, 2):
        first, second = pair
        if len((idle[first] & unlike[second]) | (idle[second] & unlike[first])) > SURPRISES:
            continue
        if pair not in exercise.pairs:
            exercise.pairs[pair] = _combine(*pair)
        if combined := exercise.pairs[pair]:
            yield combined


def _combine(first: Variant, second: Variant) -> Variant | None:
    if not first.recipe or not second.recipe or first.diagnoses == second.diagnoses:
        return None
    for edits in (
        first.recipe.edits + second.recipe.edits,
        second.recipe.edits + first.recipe.edits,
    ):
        recipe = replace(first.recipe, edits=edits)
        try:
            _ = recipe.function
        except CourseError:  # one edit takes away the text that the other needs
            continue
        return Variant(first.diagnoses + second.diagnoses, recipe)
    return None
