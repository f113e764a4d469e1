# Model-written wrong answers with model-labelled diagnoses. ../diagnosis.py explains the fields.

running_average:
- kind: schedule counted from 0
  base: from_handouts
  edits:
    alpha(i + 1): alpha(i)
- kind: schedule counted from 2
  base: indexed
  edits:
    alpha(k): alpha(k + 1)
- kind: 'initial ignored: starts from 0'
  base: from_handouts
  edits:
    estimate = initial: estimate = 0
- kind: 'initial ignored: starts from the first sample'
  base: indexed
  edits:
    '{0: initial}': '{0: samples[0]}'
- kind: initial included in the output
  base: indexed
  edits:
    '[1:]': ''
- kind: old value not scaled by 1 − α
  base: vectorised
  edits:
    (1 - size) * estimates[i]: estimates[i]
- kind: schedule ignored for 1/k
  base: vectorised
  code: |
    def running_average(samples, alpha, initial):
        return np.cumsum(samples) / np.arange(1, len(samples) + 1)
- kind: sign of the error reversed
  base: from_handouts
  edits:
    (samples[i] - estimate): (estimate - samples[i])
- kind: records the estimate before each sample
  listed: false
  base: vectorised
  edits:
    estimates[1:]: estimates[:-1]

step_size_conditions:
- kind: p = 1 on the wrong side
  base: indexed
  edits:
    p > 1: p >= 1
- kind: p = 1/2 on the wrong side
  base: from_handouts
  edits:
    2 * p > 1: 2 * p >= 1
- kind: both thresholds on the wrong side
  base: from_handouts
  code: |
    def step_size_conditions(p):
        return (p < 1, p >= 0.5)
- kind: p squared where 2p belongs
  listed: false
  base: from_handouts
  edits:
    2 * p > 1: p**2 > 1
- kind: the pair in the other order
  listed: false
  base: from_handouts
  edits:
    return sum_is_infinite, squares_are_finite: return squares_are_finite, sum_is_infinite

discounted_returns:
- kind: discount counted from the episode's start
  base: from_handouts
  edits:
    gamma ** (i - t): gamma**i
- kind: discounting runs backwards
  base: from_handouts
  edits:
    gamma ** (i - t): gamma ** (len(rewards) - 1 - i)
- kind: sums past rewards
  base: indexed
  edits:
    reversed(range(len(rewards))): range(len(rewards))
- kind: γ on the step's own reward too
  base: indexed
  edits:
    rewards[t] + gamma * G: gamma * (rewards[t] + G)
- kind: γ left out
  base: vectorised
  code: |
    def discounted_returns(rewards, gamma):
        return np.cumsum(rewards[::-1])[::-1]
- kind: an integer array truncates
  base: indexed
  edits:
    np.zeros(len(rewards)): np.full(len(rewards), 0)
- kind: built backwards and never turned round
  listed: false
  base: indexed
  edits:
    out[t] = G: out[len(rewards) - 1 - t] = G

mc_values:
- kind: every visit
  base: from_handouts
  edits:
    'if step.state not in visited:': 'if True:'
- kind: last visit
  base: indexed
  edits:
    states[:t]: states[t + 1 :]
- kind: rewards averaged, not returns
  base: from_handouts
  edits:
    returns[t]): step.reward)
- kind: the whole episode's return for every state
  base: vectorised
  edits:
    returns[first]: returns[0]
- kind: only the first state updated
  base: indexed
  edits:
    s not in states[:t]: t == 0
- kind: counts start at 1
  base: indexed
  edits:
    np.zeros(n_states), np.zeros(n_states): np.zeros(n_states), np.ones(n_states)
- kind: divides by the number of episodes
  base: vectorised
  edits:
    np.maximum(counts, 1): len(episodes)
- kind: credits the state entered
  base: from_handouts
  edits:
    step.state: step.next_state
- kind: visited states not cleared between episodes
  base: from_handouts
  edits:
    "        visited = []\n": ''
    '    for episode in': "    visited = []\n    for episode in"
- kind: the return not cleared between episodes
  base: indexed
  edits:
    "        G = 0\n": ''
    '    for ep in': "    G = 0\n    for ep in"
- kind: NaN for a state never visited
  base: from_handouts
  code: |
    def mc_values(episodes, n_states, gamma):
        import numpy
        found = {s: [] for s in range(n_states)}
        for ep in episodes:
            G = discounted_returns([x.reward for x in ep], gamma)
            path = [x.state for x in ep]
            for s in set(path):
                found[s].append(G[path.index(s)])
        return [numpy.mean(found[s]) for s in found]
- kind: a sum for a mean
  base: vectorised
  edits:
    ' / np.maximum(counts, 1)': ''
