# Model-written wrong answers with model-labelled diagnoses. ../diagnosis.py explains the fields.

td_zero:
- kind: old values not copied
  base: indexed
  edits:
    V.copy(): V
  accepted: [newest-values-for-old]
- kind: old values as a slice, which is a view
  base: indexed
  edits:
    V.copy(): V[:]
  accepted: [newest-values-for-old]
- kind: newest value of the state left
  base: from_handouts
  edits:
    '- old[state]': '- v[state]'
  accepted: [newest-values-for-old]
- kind: schedule indexed by step
  base: indexed
  edits:
    T = 0: T = steps = 0
    V[s] = V[s] + alpha(T): "steps += 1\n            V[s] = V[s] + alpha(steps)"
  accepted: [schedule-by-step]
- kind: schedule indexed by a state's visits
  base: from_handouts
  edits:
    v = list(values): v, visits = list(values), [0] * len(values)
    v[state] += alpha(number): "visits[state] += 1\n            v[state] += alpha(visits[state])"
  accepted: [schedule-by-visit]
- kind: γ on the old value too
  base: vectorised
  edits:
    gamma * values[s2] - values[s]: gamma * (values[s2] - values[s])
  accepted: [old-value-discounted]
- kind: no step size
  base: from_handouts
  edits:
    alpha(number) * error: error
  accepted: [no-step-size]
- kind: fancy indexing keeps one update for a repeated state
  listed: false
  base: vectorised
  edits:
    np.add.at(values, s, alpha(i + 1) * (r + gamma * values[s2] - values[s])): values[s] += alpha(i + 1) * (r + gamma * values[s2] - values[s])
  accepted: [updates-overwritten]
- kind: old values copied once, before all episodes
  listed: false
  base: from_handouts
  edits:
    old = list(v): old = values
  accepted: [old-values-never-renewed]

td_zero_online:
- kind: old values where the newest belong
  base: from_handouts
  edits:
    '        for state,': "        old = v[:]\n        for state,"
    v[next_state] - v[state]: old[next_state] - old[state]
  accepted: [target-from-stale-table]
- kind: old value not scaled by 1 − α
  base: indexed
  edits:
    '(1 - lr) * ': ''
  accepted: [old-value-not-scaled]
- kind: γ left out
  base: vectorised
  edits:
    gamma * unit[s2]: unit[s2]
  accepted: [gamma-left-out]
- kind: sign of the error reversed
  base: from_handouts
  edits:
    v[state] +=: v[state] -=
  accepted: [error-sign-reversed]
- kind: schedule counted from 0
  base: from_handouts
  edits:
    ', start=1': ''
  accepted: [schedule-off-by-one]
- kind: schedule indexed by the step within the episode
  base: from_handouts
  edits:
    for state, reward, next_state in episode: for t, (state, reward, next_state) in enumerate(episode, 1)
    alpha(number): alpha(t)
  accepted: [schedule-by-step]
- kind: return inside the loop over episodes
  listed: false
  base: indexed
  edits:
    '    return V': '        return V'
  accepted: [returns-inside-loop]

td_one:
- kind: traces not reset between episodes
  base: indexed
  edits:
    "        e = {}\n": ''
    '    for T,': "    e = {}\n    for T,"
  accepted: [traces-not-reset]
- kind: only the current state updated
  base: indexed
  edits:
    'for x in e:': 'for x in [s]:'
  accepted: [only-current-updated]
- kind: replacing traces
  base: from_handouts
  edits:
    trace[state] += 1: trace[state] = 1
  accepted: [replacing-traces]
- kind: traces never decay
  base: from_handouts
  edits:
    "                trace[s] *= gamma\n": ''
  accepted: [decay-without-gamma]
- kind: decay between the bump and the update
  base: indexed
  edits:
    delta * e[x]: delta * e[x] * gamma
  accepted: [trace-order]
- kind: newest values in the error
  base: indexed
  edits:
    np.array(V): np.asarray(V)
  accepted: [newest-values-for-old]
- kind: starting values ignored
  base: from_handouts
  edits:
    v = list(values): v = [0.0] * len(values)
  accepted: [starting-values-ignored]

td_lambda:
- kind: traces not reset between episodes
  base: indexed
  edits:
    "        z[:] = 0\n": ''
  accepted: [traces-not-reset]
- kind: decay without γ
  base: vectorised
  edits:
    (gamma * lam) **: lam **
  accepted: [decay-without-gamma]
- kind: decay without λ
  base: from_handouts
  edits:
    gamma * lam: gamma
  accepted: [decay-without-lambda]
- kind: replacing traces
  base: indexed
  edits:
    z[s] += 1: z[s] = 1
  accepted: [replacing-traces]
- kind: bump, decay, then update
  base: indexed
  edits:
    "            z *= gamma * lam\n": ''
    z[s] += 1: "z[s] += 1\n            z *= gamma * lam"
  accepted: [trace-order]
- kind: bump after the update
  base: indexed
  edits:
    "            z[s] += 1\n": ''
    z *= gamma * lam: "z[s] += 1\n            z *= gamma * lam"
  accepted: [trace-order]
- kind: newest values in the error
  base: from_handouts
  edits:
    old = list(v): old = v
  accepted: [newest-values-for-old]
- kind: λ for γ in the error
  base: vectorised
  edits:
    r + gamma *: r + lam *
  accepted: [parameters-mixed-up]
- kind: only the current state's trace decays
  listed: false
  base: indexed
  edits:
    z *= gamma: z[s] *= gamma
  accepted: [only-current-trace-fades]

ml_model:
- kind: counts divided by the grand total
  base: vectorised
  edits:
    counts / left[:, None]: counts / counts.sum()
  accepted: [divided-by-grand-total]
- kind: last reward kept
  base: indexed
  edits:
    np.mean([r for r, _ in outcomes]): outcomes[-1][0]
  accepted: [one-reward-kept]
- kind: reward credited to the state entered
  base: from_handouts
  edits:
    rewards[step.state] +=: rewards[step.next_state] +=
  accepted: [credited-to-state-entered]
- kind: NaN for a state never left
  base: vectorised
  edits:
    np.maximum(counts.sum(axis=1), 1): counts.sum(axis=1)
  accepted: [division-by-zero-count, not-a-number]
- kind: rewards summed, not averaged
  base: from_handouts
  edits:
    "            rewards[s] /= left[s]\n": ''
  accepted: [sum-for-mean]
- kind: transitions transposed
  base: indexed
  edits:
    P[s, s2]: P[s2, s]
  accepted: [transitions-transposed]
- kind: integer counts truncate when divided
  base: from_handouts
  edits:
    transitions = [[0.0] * n_states for _ in range(n_states)]: "import numpy as np\n    transitions = np.zeros((n_states, n_states), int)"
  accepted: [integer-array]
- kind: row totals broadcast along the wrong axis
  listed: false
  base: vectorised
  edits:
    left[:, None]: left
  accepted: [normalised-by-column]

ml_values:
- kind: Monte Carlo returned as the estimate
  base: indexed
  code: |
    def ml_values(episodes, n_states, gamma):
        returns = {}
        for ep in episodes:
            G, first = 0, {}
            for s, r, _ in reversed(ep):
                G = first[s] = r + gamma * G
            for s in first:
                returns.setdefault(s, []).append(first[s])
        return np.array([np.mean(returns.get(s, [0])) for s in range(n_states)])
  accepted: [monte-carlo-for-model]
- kind: five sweeps only
  base: indexed
  edits:
    range(5000): range(5)
  accepted: [too-few-sweeps]
- kind: γ left out
  base: vectorised
  edits:
    gamma * transitions: transitions
  accepted: [gamma-left-out]
- kind: transitions transposed
  base: from_handouts
  edits:
    transitions[s][t]: transitions[t][s]
  accepted: [transitions-transposed]
- kind: last reward kept, in the model that it calls
  base: indexed
  in: ml_model
  edits:
    np.mean([r for r, _ in outcomes]): outcomes[-1][0]
  accepted: [one-reward-kept]
