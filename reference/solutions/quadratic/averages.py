"""Running averages and Monte Carlo, working out each entry from scratch in plain loops."""


def running_average(samples, alpha, initial):
    estimates = []
    for n in range(1, len(samples) + 1):
        estimate = initial
        for k in range(1, n + 1):
            estimate += alpha(k) * (samples[k - 1] - estimate)
        estimates.append(estimate)
    return estimates


def step_size_conditions(p):
    return p <= 1, 2 * p > 1


def discounted_returns(rewards, gamma):
    return [sum(gamma**i * r for i, r in enumerate(rewards[t:])) for t in range(len(rewards))]


def mc_values(episodes, n_states, gamma):
    values = []
    for state in range(n_states):
        returns = []
        for episode in episodes:
            states = [step.state for step in episode]
            if state in states:
                rest = episode[states.index(state) :]
                returns.append(sum(gamma**i * step.reward for i, step in enumerate(rest)))
        values.append(sum(returns) / len(returns) if returns else 0)
    return values
