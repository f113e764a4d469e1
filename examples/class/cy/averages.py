"""An invented student: half done."""


def running_average(samples, alpha, initial):
    estimates = [initial]
    for sample in samples:
        size = alpha(len(estimates))
        estimates.append((1 - size) * estimates[-1] + size * sample)
    return estimates[1:]


def step_size_conditions(p):
    return not p > 1, p > 1 / 2


def discounted_returns(rewards, gamma):
    raise NotImplementedError


def mc_values(episodes, n_states, gamma):
    raise NotImplementedError
