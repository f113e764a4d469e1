"""Prediction, with plain loops and lists."""


def td_zero(episodes, values, alpha, gamma):
    v = list(values)
    for number, episode in enumerate(episodes, start=1):
        old = list(v)
        for state, reward, next_state in episode:
            error = reward + gamma * old[next_state] - old[state]
            v[state] += alpha(number) * error
    return v


def td_zero_online(episodes, values, alpha, gamma):
    v = list(values)
    for number, episode in enumerate(episodes, start=1):
        for state, reward, next_state in episode:
            error = reward + gamma * v[next_state] - v[state]
            v[state] += alpha(number) * error
    return v


def td_one(episodes, values, alpha, gamma):
    v = list(values)
    for number, episode in enumerate(episodes, start=1):
        old = list(v)
        trace = [0.0] * len(v)
        for state, reward, next_state in episode:
            trace[state] += 1
            error = reward + gamma * old[next_state] - old[state]
            for s in range(len(v)):
                v[s] += alpha(number) * error * trace[s]
                trace[s] *= gamma
    return v


def td_lambda(episodes, values, alpha, gamma, lam):
    v = list(values)
    for number, episode in enumerate(episodes, start=1):
        old = list(v)
        trace = [0.0] * len(v)
        for state, reward, next_state in episode:
            trace[state] += 1
            error = reward + gamma * old[next_state] - old[state]
            for s in range(len(v)):
                v[s] += alpha(number) * error * trace[s]
                trace[s] *= gamma * lam
    return v


def ml_model(episodes, n_states):
    transitions = [[0.0] * n_states for _ in range(n_states)]
    rewards = [0.0] * n_states
    left = [0] * n_states
    for episode in episodes:
        for step in episode:
            left[step.state] += 1
            transitions[step.state][step.next_state] += 1
            rewards[step.state] += step.reward
    for s in range(n_states):
        if left[s] > 0:
            rewards[s] /= left[s]
            for t in range(n_states):
                transitions[s][t] /= left[s]
    return transitions, rewards


def ml_values(episodes, n_states, gamma):
    transitions, rewards = ml_model(episodes, n_states)
    v = [0.0] * n_states
    change = 1.0
    while change >= 1e-6:
        change = 0.0
        for s in range(n_states):
            new = rewards[s] + gamma * sum(transitions[s][t] * v[t] for t in range(n_states))
            change = max(change, abs(new - v[s]))
            v[s] = new
    return v
