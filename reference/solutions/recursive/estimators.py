"""k-step returns and λ-returns, recursing once for each step."""


def k_step_return(rewards, next_values, k, gamma):
    if k == 1 or len(rewards) == 1:
        return rewards[0] + gamma * next_values[0]
    return rewards[0] + gamma * k_step_return(rewards[1:], next_values[1:], k - 1, gamma)


def lambda_weights(lam, n):
    return [1] if n == 1 else [1 - lam, *(lam * weight for weight in lambda_weights(lam, n - 1))]


def lambda_return(rewards, next_values, gamma, lam):
    if len(rewards) == 1:
        return rewards[0] + gamma * next_values[0]
    later = lambda_return(rewards[1:], next_values[1:], gamma, lam)
    return rewards[0] + gamma * ((1 - lam) * next_values[0] + lam * later)


def learn(episodes, values, alpha, target):
    def update(steps, old, size):
        if steps:
            rewards = [step.reward for step in steps]
            next_values = [old[step.next_state] for step in steps]
            values[steps[0].state] += size * (target(rewards, next_values) - old[steps[0].state])
            update(steps[1:], old, size)

    for number, episode in enumerate(episodes, start=1):
        update(episode, values.tolist(), alpha(number))
    return values


def k_step_td(episodes, values, alpha, gamma, k):
    return learn(episodes, values, alpha, lambda r, v: k_step_return(r, v, k, gamma))


def lambda_return_td(episodes, values, alpha, gamma, lam):
    return learn(episodes, values, alpha, lambda r, v: lambda_return(r, v, gamma, lam))
