# Model-written wrong answers with model-labelled diagnoses. ../diagnosis.py explains the fields.

running_average:
- kind: schedule counted from 0
  base: from_handouts
  edits:
    alpha(i + 1): alpha(i)
  accepted: [schedule-off-by-one]
- kind: schedule counted from 2
  base: indexed
  edits:
    alpha(k): alpha(k + 1)
  accepted: [schedule-off-by-one]
- kind: 'initial ignored: starts from 0'
  base: from_handouts
  edits:
    estimate = initial: estimate = 0
  accepted: [starting-values-ignored]
- kind: 'initial ignored: starts from the first sample'
  base: indexed
  edits:
    '{0: initial}': '{0: samples[0]}'
  accepted: [starting-values-ignored]
- kind: initial included in the output
  base: indexed
  edits:
    '[1:]': ''
  accepted: [initial-in-result, wrong-shape]
- kind: old value not scaled by 1 − α
  base: vectorised
  edits:
    (1 - size) * estimates[i]: estimates[i]
  accepted: [old-value-not-scaled]
- kind: schedule ignored for 1/k
  base: vectorised
  code: |
    def running_average(samples, alpha, initial):
        return np.cumsum(samples) / np.arange(1, len(samples) + 1)
  accepted: [alpha-hard-coded]
- kind: sign of the error reversed
  base: from_handouts
  edits:
    (samples[i] - estimate): (estimate - samples[i])
  accepted: [error-sign-reversed]
- kind: records the estimate before each sample
  listed: false
  base: vectorised
  edits:
    estimates[1:]: estimates[:-1]
  accepted: [initial-in-result]

step_size_conditions:
- kind: p = 1 on the wrong side
  base: indexed
  edits:
    p > 1: p >= 1
  accepted: [threshold-on-wrong-side]
- kind: p = 1/2 on the wrong side
  base: from_handouts
  edits:
    2 * p > 1: 2 * p >= 1
  accepted: [threshold-on-wrong-side]
- kind: both thresholds on the wrong side
  base: from_handouts
  code: |
    def step_size_conditions(p):
        return (p < 1, p >= 0.5)
  accepted: [threshold-on-wrong-side]
- kind: p squared where 2p belongs
  listed: false
  base: from_handouts
  edits:
    2 * p > 1: p**2 > 1
  accepted: [squares-exponent]
- kind: the pair in the other order
  listed: false
  base: from_handouts
  edits:
    return sum_is_infinite, squares_are_finite: return squares_are_finite, sum_is_infinite
  accepted: [conditions-swapped]

discounted_returns:
- kind: discount counted from the episode's start
  base: from_handouts
  edits:
    gamma ** (i - t): gamma**i
  accepted: [discount-from-episode-start]
- kind: discounting runs backwards
  base: from_handouts
  edits:
    gamma ** (i - t): gamma ** (len(rewards) - 1 - i)
  accepted: [discount-backwards]
- kind: sums past rewards
  base: indexed
  edits:
    reversed(range(len(rewards))): range(len(rewards))
  accepted: [past-rewards-summed]
- kind: γ on the step's own reward too
  base: indexed
  edits:
    rewards[t] + gamma * G: gamma * (rewards[t] + G)
  accepted: [reward-discounted]
- kind: γ left out
  base: vectorised
  code: |
    def discounted_returns(rewards, gamma):
        return np.cumsum(rewards[::-1])[::-1]
  accepted: [gamma-left-out]
- kind: an integer array truncates
  base: indexed
  edits:
    np.zeros(len(rewards)): np.full(len(rewards), 0)
  accepted: [integer-array]
- kind: built backwards and never turned round
  listed: false
  base: indexed
  edits:
    out[t] = G: out[len(rewards) - 1 - t] = G
  accepted: [returns-in-reverse-order]

mc_values:
- kind: every visit
  base: from_handouts
  edits:
    'if step.state not in visited:': 'if True:'
  accepted: [every-visit]
- kind: last visit
  base: indexed
  edits:
    states[:t]: states[t + 1 :]
  accepted: [last-visit]
- kind: rewards averaged, not returns
  base: from_handouts
  edits:
    returns[t]): step.reward)
  accepted: [rewards-not-returns]
- kind: the whole episode's return for every state
  base: vectorised
  edits:
    returns[first]: returns[0]
  accepted: [whole-episode-return]
- kind: only the first state updated
  base: indexed
  edits:
    s not in states[:t]: t == 0
  accepted: [only-first-state]
- kind: counts start at 1
  base: indexed
  edits:
    np.zeros(n_states), np.zeros(n_states): np.zeros(n_states), np.ones(n_states)
  accepted: [counts-start-at-one]
- kind: divides by the number of episodes
  base: vectorised
  edits:
    np.maximum(counts, 1): len(episodes)
  accepted: [divided-by-all-episodes]
- kind: credits the state entered
  base: from_handouts
  edits:
    step.state: step.next_state
  accepted: [credited-to-state-entered]
- kind: visited states not cleared between episodes
  base: from_handouts
  edits:
    "        visited = []\n": ''
    '    for episode in': "    visited = []\n    for episode in"
  accepted: [history-not-cleared]
- kind: the return not cleared between episodes
  base: indexed
  edits:
    "        G = 0\n": ''
    '    for ep in': "    G = 0\n    for ep in"
  accepted: [history-not-cleared]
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
  accepted: [division-by-zero-count, not-a-number]
- kind: a sum for a mean
  base: vectorised
  edits:
    ' / np.maximum(counts, 1)': ''
  accepted: [sum-for-mean]
