"""k-step returns and λ-returns, with plain loops and lists."""


def k_step_return(rewards, next_values, k, gamma):
    m = min(k, len(rewards))
    total = 0.0
    for i in range(m):
        total += gamma**i * rewards[i]
    return total + gamma**m * next_values[m - 1]


def lambda_weights(lam, n):
    weights = []
    for k in range(1, n):
        weights.append((1 - lam) * lam ** (k - 1))
    weights.append(lam ** (n - 1))
    return weights


def lambda_return(rewards, next_values, gamma, lam):
    n = len(rewards)
    weights = lambda_weights(lam, n)
    total = 0.0
    for k in range(1, n + 1):
        total += weights[k - 1] * k_step_return(rewards, next_values, k, gamma)
    return total


def k_step_td(episodes, values, alpha, gamma, k):
    v = list(values)
    for number, episode in enumerate(episodes, start=1):
        old = list(v)
        rewards = [step.reward for step in episode]
        next_values = [old[step.next_state] for step in episode]
        for t in range(len(episode)):
            state = episode[t].state
            target = k_step_return(rewards[t:], next_values[t:], k, gamma)
            v[state] += alpha(number) * (target - old[state])
    return v


def lambda_return_td(episodes, values, alpha, gamma, lam):
    v = list(values)
    for number, episode in enumerate(episodes, start=1):
        old = list(v)
        rewards = [step.reward for step in episode]
        next_values = [old[step.next_state] for step in episode]
        for t in range(len(episode)):
            state = episode[t].state
            target = lambda_return(rewards[t:], next_values[t:], gamma, lam)
            v[state] += alpha(number) * (target - old[state])
    return v
