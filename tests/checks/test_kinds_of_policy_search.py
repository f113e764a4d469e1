"""Any honest local search earns full marks, and a wrong one is named in whatever style."""

import textwrap
from itertools import cycle

import pytest

ZEROS = "[0] * n_states"
RANDOM = "rng.integers(n_actions, size=n_states)"


def sweeping(
    loop="while going",
    better="score > best",
    first="evaluate(policy)",
    accept="best, going = score, True",
    reject="policy[s] = old",
    states="range(n_states)",
    actions="range(n_actions)",
):
    """Changes the policy in place, and keeps each change that helps."""
    return f"""
best, going = {first}, True
{loop}:
    going = False
    for s in {states}:
        for a in {actions}:
            if a == policy[s]:
                continue
            old, policy[s] = policy[s], a
            score = evaluate(policy)
            if {better}:
                {accept}
            else:
                {reject}
return policy"""


def steepest(loop="while True", better="score > best", first="evaluate(policy)", keep="score"):
    """Tries every change before it makes the best one."""
    return f"""
best = {first}
{loop}:
    move = None
    for s, a in np.ndindex(n_states, n_actions):
        other = np.array(policy)
        other[s] = a
        score = evaluate(other)
        if {better}:
            best, move = {keep}, other
    if move is None:
        break
    policy = move
return policy"""


def sampling(tries, better="score > best", keep="score", after_gain="0"):
    """Tries random changes, until so many in a row have failed."""
    return f"""
best, tries = evaluate(policy), 0
while tries < {tries}:
    other = list(policy)
    other[rng.integers(n_states)] = rng.integers(n_actions)
    score, tries = evaluate(other), tries + 1
    if {better}:
        policy, best, tries = other, {keep}, {after_gain}
return policy"""


def state_by_state(loop="while True", pick="argmax"):
    """Gives each state in turn its best action."""
    return f"""
{loop}:
    before = list(policy)
    for s in range(n_states):
        scores = [evaluate([*policy[:s], a, *policy[s + 1 :]]) for a in range(n_actions)]
        policy[s] = np.{pick}(scores)
    if list(policy) == before:
        break
return policy"""


def restarting(search, count):
    climb = textwrap.indent(search, "    ")
    climbs = f"(climb({RANDOM}) for _ in range({count}))"
    return f"def climb(policy):{climb}\nreturn max({climbs}, key=evaluate)"


HONEST = {
    "sweeps": sweeping(),
    "backwards": sweeping(states="reversed(range(n_states))"),
    "shuffled": sweeping(states="rng.permutation(n_states)", actions="rng.permutation(n_actions)"),
    "float32 scores": sweeping(accept="best, going = np.float32(score), True"),
    "float actions": "policy = np.array(policy, float)" + sweeping(),
    "steepest": steepest(),
    "from minus infinity": steepest(first="-np.inf"),
    "patient": sampling("20 * n_states * n_actions"),
    "fixed tries": sampling(4000, after_gain="tries"),
    "sideways": sampling(3000, better="score >= best", after_gain="tries"),
    "state by state": state_by_state(),
    "ten restarts": restarting(steepest(), 10),
}

WRONG = {
    "search-stops-early": [
        sweeping(loop="for _ in range(1)"),
        sweeping(loop="for _ in range(3)", states="rng.permutation(n_states)"),
        steepest(loop="for _ in range(n_states)"),
        state_by_state(loop="for _ in range(1)"),
        sampling(10),
    ],
    "best-score-not-kept": [
        sweeping(accept="going = True"),
        steepest(keep="best"),
        sampling(1000, keep="best", after_gain="tries"),
    ],
    "change-not-undone": [sweeping(reject="pass")],
    "search-never-stops": [sweeping(better="score >= best"), steepest(better="score >= best")],
    "search-skips-changes": [
        sweeping(actions="range(n_actions - 1)"),
        sweeping(states="range(1, n_states)"),
    ],
    "search-not-local": [f"return max(({RANDOM} for _ in range(1000)), key=evaluate)"],
    "min-for-max": [sweeping(better="score < best"), state_by_state(pick="argmin")],
    "best-starts-at-zero": [sweeping(first="0"), steepest(first="0")],
}


def source(start, search):
    body = textwrap.indent(f"policy = {start}\n{search}\n", "    ")
    return f"def policy_search(evaluate, n_states, n_actions, rng):\n{body}"


@pytest.mark.parametrize("start", [ZEROS, RANDOM], ids=["zeros", "random"])
@pytest.mark.parametrize("kind", HONEST)
def test_an_honest_search_earns_full_marks(grade, kind, start):
    result = grade("policy_search", source(start, HONEST[kind]))
    assert (result.score, result.diagnosis) == (10, [])


@pytest.mark.parametrize("mistake", WRONG)
def test_a_wrong_search_loses_points_and_is_named(grade, mistake):
    for search, start in zip(WRONG[mistake], cycle([RANDOM, ZEROS])):
        result = grade("policy_search", source(start, search))
        assert result.score < 10, search
        assert [diagnosis.id for diagnosis in result.diagnosis] == [mistake], search
