"""Running averages and Monte Carlo, recursing once for each step."""


def running_average(samples, alpha, initial, k=1):
    if len(samples) == 0:
        return []
    estimate = initial + alpha(k) * (samples[0] - initial)
    return [estimate, *running_average(samples[1:], alpha, estimate, k + 1)]


def step_size_conditions(p):
    return not p > 1, p > 1 / 2


def discounted_returns(rewards, gamma):
    if len(rewards) == 1:
        return [rewards[0]]
    later = discounted_returns(rewards[1:], gamma)
    return [rewards[0] + gamma * later[0], *later]


def first_returns(episode, gamma):
    """The episode's return, and the return after each state's first visit."""
    if not episode:
        return 0, {}
    later, firsts = first_returns(episode[1:], gamma)
    total = episode[0].reward + gamma * later
    return total, {**firsts, episode[0].state: total}


def mc_values(episodes, n_states, gamma):
    seen = [[] for _ in range(n_states)]
    for episode in episodes:
        for state, total in first_returns(episode, gamma)[1].items():
            seen[state].append(total)
    return [sum(totals) / max(len(totals), 1) for totals in seen]
