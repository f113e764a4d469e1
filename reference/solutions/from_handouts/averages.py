"""Running averages and Monte Carlo, with plain loops and lists."""


def running_average(samples, alpha, initial):
    estimate = initial
    estimates = []
    for i in range(len(samples)):
        estimate = estimate + alpha(i + 1) * (samples[i] - estimate)
        estimates.append(estimate)
    return estimates


def step_size_conditions(p):
    sum_is_infinite = p <= 1
    squares_are_finite = 2 * p > 1
    return sum_is_infinite, squares_are_finite


def discounted_returns(rewards, gamma):
    returns = []
    for t in range(len(rewards)):
        total = 0.0
        for i in range(t, len(rewards)):
            total += gamma ** (i - t) * rewards[i]
        returns.append(total)
    return returns


def mc_values(episodes, n_states, gamma):
    seen_returns = [[] for _ in range(n_states)]
    for episode in episodes:
        returns = discounted_returns([step.reward for step in episode], gamma)
        visited = []
        for t, step in enumerate(episode):
            if step.state not in visited:
                visited.append(step.state)
                seen_returns[step.state].append(returns[t])
    return [sum(found) / len(found) if found else 0.0 for found in seen_returns]
