"""What the exercises are worth, and that an answer with no work in it earns none of that."""

import pytest

LEARNERS = "q_learning sarsa expected_sarsa mc_control k_step_sarsa sarsa_lambda"
PREDICTIONS = "td_zero td_zero_online td_one td_lambda k_step_td lambda_return_td"

# Each has the right shape, so that it is the numbers that fail.
EMPTY_ANSWERS = {
    "mrp_values": ["0 * rewards", "rewards"],
    "policy_values": ["np.zeros(len(rewards))", "rewards[:, 0]"],
    "q_from_values value_iteration": ["0 * rewards", "rewards"],
    "greedy_policy": ["[0] * len(q)", "[1] * len(q)", "[q.shape[1] - 1] * len(q)"],
    "policy_search": ["[0] * n_states", "[n_actions - 1] * n_states"],
    "running_average": ["0 * samples", "samples", "0 * samples + initial"],
    "step_size_conditions": ["True, True", "True, False", "False, True", "False, False"],
    "discounted_returns": ["0 * rewards", "rewards"],
    "mc_values ml_values": ["np.zeros(n_states)"],
    PREDICTIONS: ["0 * values", "values"],
    "ml_model": [
        "np.zeros((n_states, n_states)), np.zeros(n_states)",
        "np.eye(n_states), np.zeros(n_states)",
    ],
    "k_step_return lambda_return": ["0", "rewards[0]", "next_values[0]"],
    "lambda_weights": ["np.zeros(n)", "np.ones(n)", "np.ones(n) / n", "np.eye(n)[0]"],
    "epsilon_greedy_probs": ["0 * q_row", "q_row", "np.ones(len(q_row)) / len(q_row)"],
    "epsilon_greedy": ["0", "len(q_row) - 1"],
    f"q_from_experience {LEARNERS}": ["0 * q", "q"],
}
BY_EXERCISE = {name: answers for names, answers in EMPTY_ANSWERS.items() for name in names.split()}


def test_the_course_has_thirty_exercises_of_ten_points(practice_key):
    assert [exercise.points for exercise in practice_key.values()] == [10] * 30
    assert practice_key.keys() == BY_EXERCISE.keys()


@pytest.mark.parametrize("exercise", BY_EXERCISE)
def test_constant_and_unchanged_answers_earn_nothing(grade, practice_key, exercise):
    parameters = ", ".join(practice_key[exercise].parameters)
    for answer in BY_EXERCISE[exercise]:
        result = grade(exercise, f"def {exercise}({parameters}):\n    return {answer}\n")
        assert (result.status, result.score) == ("failed", 0), answer
