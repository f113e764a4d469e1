"""control.py through the real pipeline, in a style that the catalogue was not made from."""

from pathlib import Path

import pytest

from grader.course.finding import find_course
from grader.course.key.keys import Keys
from grader.grading.grader import Grader
from grader.model.work import Work

RIGHT = Path(__file__).with_name("control_in_another_style.py").read_text("utf-8")
COIN = "random.uniform(0, 1) < eps"
SAMPLE = "env.action_space.sample()"
Q_RESET = "s = env.reset(seed=7)[0]"
Q_STEP = "s2, r, term, trunc, _ = env.step(a)\n            future"
Q_END = "s = s2\n            if term or trunc:"
Q_LOOP = "table = q.tolist()\n    for _episode in range(n_episodes):"
Q_PICK = "choose(env, table[s], epsilon)"
SARSA_TARGET = "gamma * q[s2][a2]"
MEAN = "np.dot(epsilon_greedy_probs(q[s2], epsilon), q[s2])"
FIRST = "pair not in pairs[:t]"
K_VALUE = "q[states[last], actions[last]]"
FADE = "e[pair] *= gamma * lam"

# The edit, the mistake that must be named, and the points left (None where chance has a say).
WRONG = {
    "epsilon_greedy_probs": [
        (" / len(winners)", "", "greedy-share-for-each-tie", 8),
        ("epsilon / len(q_row)", "epsilon", "epsilon-not-divided", 0),
        ("== max(q_row)", "== min(q_row)", "min-for-max", 0),
    ],
    "epsilon_greedy": [
        ("np.random.choice(", "np.random.default_rng(5).choice(", "reseeded", 3),
        (" / len(winners)", "", "greedy-share-for-each-tie", 4),
        ("choice(len(q_row)", "choice(q_row", "value-for-action", 0),
    ],
    "q_from_experience": [
        ("max(q[e.next_state])", "max(q[e.state])", "target-from-old-state", 0),
        ("defaultdict(int)", "defaultdict(lambda: 1)", "schedule-off-by-one", 0),
    ],
    "q_learning": [
        ("0 if term else max", "0 if term or trunc else max", "truncation-as-termination", 8),
        ("max(table[s2])", "max(table[s])", "target-from-old-state", 4),
        ("max(table[s2])", "table[s2][a]", "target-with-same-action", 6),
        ("max(table[s2])", "np.argmax(table[s2])", "argmax-for-max", 4),
        ("(1 - alpha) * table[s][a]", "table[s][a]", "old-value-not-scaled", 3),
        (Q_END, Q_END.replace(" or trunc", ""), "truncated-ignored", 8),
        (Q_LOOP, Q_LOOP.replace("(n_episodes", "(n_episodes + 1"), "wrong-number-of-episodes", 3),
        (Q_RESET, "s = env.reset()", "old-gym-reset", 0),
        (
            Q_STEP,
            "s2, r, term, _ = env.step(a); trunc = term\n            future",
            "old-gym-step",
            0,
        ),
        (Q_PICK, "choose(env, q[s], epsilon)", "acting-on-stale-table", 9),
        (Q_PICK, "choose(env, table[s], 0.1)", "epsilon-hard-coded", None),
        (Q_PICK, "choose(env, table[s], alpha)", "parameters-mixed-up", None),
        (Q_RESET, f"{Q_RESET}; epsilon *= 0.999", "epsilon-decayed", 8),
        (Q_RESET, f"{Q_RESET}; epsilon = max(0.01, epsilon * 0.95)", "epsilon-decayed", 7),
        (Q_RESET, f"{Q_RESET}; random.seed(3); env.action_space.seed(3)", "reseeded", 8),
        (COIN, COIN.replace("<", ">"), "epsilon-inverted", None),
        (SAMPLE, "random.randint(0, len(row))", "action-out-of-range", None),
        (SAMPLE, "np.random.randint(0, len(row) - 1)", "action-never-explored", 8),
    ],
    "sarsa": [
        (SARSA_TARGET, "gamma * max(q[s2])", "greedy-target", 7),
        (
            "s, a = s2, a2\n        if",
            "s, a = s2, epsilon_greedy(q[s2], epsilon, rng)\n        if",
            "next-action-drawn-twice",
            6,
        ),
        ("a2 = epsilon_greedy(q[s2]", "a2 = epsilon_greedy(q[s]", "next-action-from-old-state", 6),
        ("q[s][a] += alpha * (r - q[s][a])", "pass", "last-step-skipped", 3),
        (SARSA_TARGET, "q[s2][a2]", "gamma-left-out", 4),
        (
            "(r + gamma * q[s2][a2] - q[s][a])",
            "(r + gamma * (q[s2][a2] - q[s][a]))",
            "old-value-discounted",
            4,
        ),
    ],
    "expected_sarsa": [
        (MEAN, "np.mean(q[s2])", "plain-mean-target", 6),
        (MEAN, "q[s2, a2]", "sampled-target", 7),
        ("probs(q[s2], epsilon), q", "probs(q[s], epsilon), q", "probabilities-from-old-state", 6),
        (
            MEAN,
            "(1 - epsilon) * q[s2, a2] + epsilon * q[s2].mean()",
            "greedy-share-on-sampled-action",
            7,
        ),
        (" / len(winners)", "", "greedy-share-for-each-tie", 5),
    ],
    "mc_control": [
        (FIRST, "True", "every-visit", 7),
        (FIRST, "pair not in pairs[t + 1 :]", "last-visit", 7),
        (FIRST, "pair[0] not in [p[0] for p in pairs[:t]]", "first-visit-by-state", 8),
        ("enumerate(rewards[t:])", "enumerate(rewards)", "whole-episode-return", 4),
        ("enumerate(rewards[t:])", "enumerate(rewards[t:], t)", "discount-from-episode-start", 4),
    ],
    "k_step_sarsa": [
        ("while tau < end - 1", "while t < end", "tail-not-updated", 4),
        ("if last < end or not term", "if last < end", "truncation-as-termination", 8),
        ("gamma ** (last - tau) *", "gamma**k *", "bootstrap-discount", 8),
        ("gamma ** (last - tau) *", "gamma *", "bootstrap-discount", 4),
        ("(i - tau - 1)", "(i - tau)", "reward-discounted", None),
        ("range(tau + 1, last + 1)", "range(tau + 1, last)", "reward-index-off-by-one", None),
        ("* rs[i]", "* rs[i - 1]", "reward-index-off-by-one", None),
        (K_VALUE, "q[states[last - 1], actions[last - 1]]", "bootstrap-off-by-one", 3),
        (K_VALUE, "max(q[states[last]])", "greedy-target", 4),
    ],
    "sarsa_lambda": [
        ("e.clear()", "pass", "traces-not-reset", 7),
        ("e[s, a] += 1", "e[s, a] = 1", "replacing-traces", 6),
        (FADE, "e[pair] *= lam", "decay-without-gamma", 6),
        (FADE, "e[pair] *= gamma", "decay-without-lambda", None),
        ("for pair in e:", "for pair in [(s, a)]:", "only-current-updated", 6),
    ],
}
CASES = [pytest.param(name, *w, id=f"{name}-{w[2]}") for name in WRONG for w in WRONG[name]]


@pytest.fixture(scope="module", params=["practice", "a secret seed"])
def grade(request):
    course = find_course(Path(__file__).parents[2])
    with Grader(Keys(course, request.param)) as grader:

        def grade(text, *exercises):
            work = Work({"control.py": text.encode()})
            return list(grader.grade("", grader.open(work), ["control"], exercises).exercises())

        yield grade


def edited(old, new):
    assert RIGHT.count(old) == 1
    return RIGHT.replace(old, new)


def test_another_style_earns_full_marks(grade):
    assert [(result.score, result.diagnosis) for result in grade(RIGHT)] == [(10, [])] * 9


@pytest.mark.parametrize(("exercise", "old", "new", "named", "points"), CASES)
def test_a_mistake_is_named_and_costs_its_own_checks(grade, exercise, old, new, named, points):
    (result,) = grade(edited(old, new), exercise)
    assert [diagnosis.id for diagnosis in result.diagnosis] == [named]
    assert result.score < 10 if points is None else result.score == points


def test_a_learner_that_does_not_play_earns_nothing(grade):
    (result,) = grade("def sarsa(env, q, *rest):\n    return q\n", "sarsa")
    assert result.score == 0


def test_an_update_mistake_and_an_exploration_mistake_are_both_named(grade):
    text = edited(COIN, "False").replace("max(table[s2])", "min(table[s2])")
    (result,) = grade(text, "q_learning")
    assert {diagnosis.id for diagnosis in result.diagnosis} == {"min-for-max", "no-exploration"}


def test_an_unknown_mistake_gets_no_name_but_its_first_wrong_step(grade):
    (result,) = grade(edited("max(table[s2])", "max(table[s2]) + 1"), "q_learning")
    example = next(check.example for check in result.checks if check.example)
    assert result.diagnosis == []
    assert "step 1" in example.where
    assert example.inputs["your steps"].startswith("step 1: action ")


def test_another_error_is_not_blamed_on_the_old_interface(grade):
    tolerant = "s = env.reset(); s = s[0] if isinstance(s, tuple) else s"
    text = edited(Q_RESET, tolerant).replace("return random.choice([a", "return int([a")
    (result,) = grade(text, "q_learning")
    assert result.score < 10
    assert result.diagnosis == []
