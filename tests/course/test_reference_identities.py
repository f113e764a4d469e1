"""The reference obeys the identities that tie its algorithms to each other and to the theory."""

from itertools import pairwise, product

import numpy as np
from gymnasium.wrappers import TimeLimit
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from assignments import worlds
from assignments.common import Constant, Decaying, Experience, Step
from reference import averages, control, estimators, planning, prediction

quick = settings(derandomize=True, max_examples=25, deadline=None, database=None)

TERMINAL = 4
numbers = st.integers(-40, 40).map(lambda n: n / 4)
fractions = st.sampled_from([0.5, 0.0, 0.3, 0.9, 1.0])
discounts = st.sampled_from([0.9, 0.0, 0.5, 0.95])
seeds = st.integers(0, 2**32)
rows = st.lists(numbers, min_size=1, max_size=6).map(np.array)
schedules = st.sampled_from([Constant(0.1), Decaying(1, first=0.15), Decaying(2 / 3, first=0.1)])
start_values = st.lists(numbers, min_size=4, max_size=4).map(lambda row: np.array([*row, 0.0]))


@st.composite
def episode(draw, revisits=True):
    states = draw(st.lists(st.integers(0, 3), min_size=1, max_size=6, unique=not revisits))
    return [Step(state, draw(numbers), to) for state, to in pairwise([*states, TERMINAL])]


def episodes(revisits=True):
    return st.lists(episode(revisits), min_size=1, max_size=4)


td_problems = st.tuples(episodes(), start_values, schedules, fractions)


def random_model(seed):
    """Three states and a terminal one, with two actions."""
    rng = np.random.default_rng(seed)
    transitions, rewards = rng.dirichlet(np.ones(4), size=(4, 2)), rng.normal(size=(4, 2))
    transitions[-1] = rewards[-1] = 0
    return transitions, rewards


def learn(learner, seed, *extra, epsilon=0.3, time_limit=8, n_episodes=5):
    """Some of these episodes end at the goal, and some are cut off."""
    rng = np.random.default_rng(seed)
    q = np.vstack([rng.normal(size=(3, 2)), np.zeros(2)])
    env = TimeLimit(worlds.corridor(4), time_limit)
    return learner(env, q, n_episodes, 0.4, 0.9, epsilon, rng, *extra)


@quick
@given(seeds, fractions)
def test_policy_values_satisfy_the_bellman_equation(seed, gamma):
    transitions, rewards = random_model(seed)
    policy = np.random.default_rng(seed).dirichlet(np.ones(2), size=4)
    values = planning.policy_values(transitions, rewards, policy, gamma)
    q = rewards + gamma * np.einsum("sat,t->sa", transitions, values)
    assert values == approx((policy * q).sum(axis=1))
    assert planning.q_from_values(transitions, rewards, values, gamma) == approx(q)


@quick
@given(seeds, discounts)
def test_value_iteration_and_policy_search_match_the_best_of_all_policies(seed, gamma):
    transitions, rewards = random_model(seed)

    def values_of(policy):
        return planning.policy_values(transitions, rewards, np.eye(2)[list(policy)], gamma)

    best = np.max([values_of(policy) for policy in product(range(2), repeat=4)], axis=0)
    q = planning.value_iteration(transitions, rewards, gamma)
    assert q.max(axis=1) == approx(best, abs=1e-4)
    assert values_of(planning.greedy_policy(q)) == approx(best, abs=1e-4)
    # When every state counts in the score, a policy that no single change improves is optimal.
    rng = np.random.default_rng(seed)
    found = planning.policy_search(lambda policy: values_of(policy).sum(), 4, 2, rng)
    assert values_of(found) == approx(best)


@quick
@given(rows, numbers)
def test_one_over_t_gives_the_plain_mean_from_any_start(samples, initial):
    means = np.cumsum(samples) / np.arange(1, len(samples) + 1)
    assert averages.running_average(samples, Decaying(1), initial) == approx(means)


@quick
@given(rows, fractions)
def test_a_return_is_a_polynomial_in_gamma(rewards, gamma):
    expected = [np.polyval(rewards[t:][::-1], gamma) for t in range(len(rewards))]
    assert averages.discounted_returns(rewards, gamma) == approx(expected)


@quick
@given(td_problems)
def test_lambda_zero_and_k_one_are_td_zero(problem):
    expected = approx(prediction.td_zero(*problem))
    assert prediction.td_lambda(*problem, 0.0) == expected
    assert estimators.k_step_td(*problem, 1) == expected


@quick
@given(td_problems)
def test_lambda_one_and_a_long_k_are_td_one(problem):
    expected = approx(estimators.k_step_td(*problem, 100))
    assert prediction.td_lambda(*problem, 1.0) == expected
    assert prediction.td_one(*problem) == expected


@quick
@given(td_problems, fractions)
def test_the_forward_view_equals_the_backward_view(problem, lam):
    assert estimators.lambda_return_td(*problem, lam) == approx(prediction.td_lambda(*problem, lam))


@quick
@given(episodes(revisits=False), start_values, schedules, fractions)
def test_online_and_lecture_td_agree_without_revisits(data, values, alpha, gamma):
    problem = data, values, alpha, gamma
    assert prediction.td_zero_online(*problem) == approx(prediction.td_zero(*problem))


@quick
@given(episode(revisits=False), fractions)
def test_td_one_with_a_full_step_is_monte_carlo(steps, gamma):
    values = prediction.td_one([steps], np.zeros(5), Constant(1.0), gamma)
    assert values == approx(averages.mc_values([steps], 5, gamma))


@quick
@given(episodes(), fractions)
def test_batch_td_zero_stands_still_at_the_maximum_likelihood_values(data, gamma):
    values = prediction.ml_values(data, 5, gamma)
    changes = [prediction.td_zero([steps], values, Constant(1.0), gamma) - values for steps in data]
    assert np.sum(changes, axis=0) == approx(np.zeros(5), abs=1e-9)


@quick
@given(fractions, st.integers(1, 30))
def test_lambda_weights_are_a_distribution(lam, n):
    weights = estimators.lambda_weights(lam, n)
    assert weights.min() >= 0
    assert weights.sum() == approx(1)


@quick
@given(st.lists(st.tuples(numbers, numbers), min_size=1, max_size=6), fractions, fractions)
def test_the_lambda_return_obeys_its_recursion_even_when_cut_short(steps, gamma, lam):
    expected = steps[-1][1]
    for reward, estimate in reversed(steps):
        expected = reward + gamma * ((1 - lam) * estimate + lam * expected)
    assert estimators.lambda_return(*np.array(steps).T, gamma, lam) == approx(expected)


@settings(quick, max_examples=10)
@given(rows, fractions)
def test_epsilon_greedy_draws_with_its_probabilities(row, epsilon):
    probs = control.epsilon_greedy_probs(row, epsilon)
    assert probs @ row == approx(epsilon * row.mean() + (1 - epsilon) * row.max())
    rng = np.random.default_rng(0)
    draws = [control.epsilon_greedy(row, epsilon, rng) for _ in range(3000)]
    assert np.bincount(draws, minlength=len(row)) / 3000 == approx(probs, abs=0.04)


@quick
@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 1), numbers), max_size=12))
def test_q_from_experience_averages_each_pairs_rewards_when_gamma_is_zero(triples):
    diary = [Experience(*triple, next_state=0) for triple in triples]
    q = control.q_from_experience(diary, np.full((2, 2), 7.0), 0.0)
    for pair in np.ndindex(2, 2):
        assert q[pair] == approx(np.mean([seen.reward for seen in diary if seen[:2] == pair] or 7))


@quick
@given(seeds)
def test_lambda_zero_and_k_one_are_sarsa(seed):
    expected = approx(learn(control.sarsa, seed))
    assert learn(control.sarsa_lambda, seed, 0.0) == expected
    assert learn(control.k_step_sarsa, seed, 1) == expected


@quick
@given(seeds)
def test_greedy_expected_sarsa_is_q_learning(seed):
    expected = approx(learn(control.q_learning, seed, epsilon=0.0))
    assert learn(control.expected_sarsa, seed, epsilon=0.0) == expected


@quick
@given(seeds, fractions)
def test_lambda_one_and_a_long_k_are_monte_carlo_control_without_revisits(seed, gamma):
    q = np.column_stack([np.full(5, -50.0), np.random.default_rng(seed).normal(size=5)])
    q[-1] = 0
    problem = worlds.corridor(5), q, 3, 0.4, gamma, 0.0, np.random.default_rng(seed)
    expected = approx(control.mc_control(*problem))
    assert control.k_step_sarsa(*problem, 100) == expected
    assert control.sarsa_lambda(*problem, 1.0) == expected
