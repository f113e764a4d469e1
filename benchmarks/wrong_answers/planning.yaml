# Model-written wrong answers with model-labelled diagnoses. ../diagnosis.py explains the fields.

mrp_values:
- kind: γ left out
  base: from_handouts
  edits:
    gamma * future: future
  accepted: [gamma-left-out]
- kind: γ on the immediate reward too
  base: indexed
  edits:
    R + gamma * P.dot(V): gamma * (R + P.dot(V))
  accepted: [reward-discounted]
- kind: transitions transposed
  base: indexed
  edits:
    P.dot(V): V.dot(P)
  accepted: [transitions-transposed]
- kind: ten sweeps only
  base: indexed
  edits:
    'while delta > 1e-7:': 'for _ in range(10):'
  accepted: [too-few-sweeps]
- kind: γ hard-coded as 0.9
  base: vectorised
  edits:
    gamma * transitions: 0.9 * transitions
  accepted: [gamma-hard-coded]
- kind: the likeliest next state for the expectation
  base: indexed
  edits:
    P.dot(V): V[P.argmax(axis=1)] * P.any(axis=1)
  accepted: [likeliest-outcome]
- kind: stops on the signed change, with no abs
  listed: false
  base: indexed
  edits:
    np.abs(V_new - V): V_new - V
  accepted: [too-few-sweeps]
- kind: I + γP in the linear system
  listed: false
  base: vectorised
  edits:
    '- gamma': + gamma
  accepted: [bellman-equation-misstated]

policy_values:
- kind: max over actions where the policy's mean belongs
  base: indexed
  edits:
    sum(pi[s, a] * (: max((
  accepted: [max-for-policy-mean]
- kind: plain mean over actions
  base: vectorised
  edits:
    np.einsum("sa,sat->st", policy, transitions): transitions.mean(axis=1)
    (policy * rewards).sum(axis=1): rewards.mean(axis=1)
  accepted: [policy-weights-ignored]
- kind: rewards summed over actions, not weighted
  base: from_handouts
  edits:
    policy[s][a] * rewards[s][a]: rewards[s][a]
  accepted: [policy-weights-ignored]
- kind: only the policy's likeliest action
  base: indexed
  edits:
    pi[s, a] * (: (a == pi[s].argmax()) * (
  accepted: [likeliest-action]
- kind: transitions transposed
  base: vectorised
  edits:
    ->st: ->ts
  accepted: [transitions-transposed]
- kind: γ left out
  base: indexed
  edits:
    gamma * np.dot: np.dot
  accepted: [gamma-left-out]
- kind: Q returned for V
  base: indexed
  edits:
    return V: return R + gamma * P @ V
  accepted: [q-for-v, wrong-shape]

q_from_values:
- kind: γ left out
  base: vectorised
  edits:
    gamma * transitions: transitions
  accepted: [gamma-left-out]
- kind: γ on the immediate reward too
  base: from_handouts
  edits:
    rewards[s][a] + gamma * future: gamma * (rewards[s][a] + future)
  accepted: [reward-discounted]
- kind: transitions transposed
  base: from_handouts
  edits:
    transitions[s][a][t]: transitions[t][a][s]
  accepted: [transitions-transposed]
- kind: the likeliest next state for the expectation
  base: indexed
  edits:
    np.sum(P[s, a, :] * V): V[np.argmax(P[s, a])]
  accepted: [likeliest-outcome]
- kind: an integer table truncates
  base: indexed
  edits:
    np.zeros((S, A)): np.array([[0] * A] * S)
  accepted: [integer-array]
- kind: V returned for Q
  base: indexed
  edits:
    return Q: return Q.max(axis=1)
  accepted: [v-for-q, wrong-shape]
- kind: value of the state left, not of the next
  listed: false
  base: from_handouts
  edits:
    values[t]: values[s]
  accepted: [target-from-old-state]

value_iteration:
- kind: min for max
  base: indexed
  edits:
    np.max(Q[s]): np.min(Q[s])
  accepted: [min-for-max]
- kind: mean over actions where max belongs
  base: from_handouts
  edits:
    max(row) for: sum(row) / len(row) for
  accepted: [mean-for-max]
- kind: V returned for Q
  base: indexed
  edits:
    return Q: return V
  accepted: [v-for-q, wrong-shape]
- kind: fifty sweeps only
  base: vectorised
  code: |
    def value_iteration(transitions, rewards, gamma):
        q = np.zeros(rewards.shape)
        for sweep in range(50):
            q = rewards + gamma * (transitions * q.max(1)).sum(2)
        return q
  accepted: [too-few-sweeps]
- kind: a max that starts from 0
  base: from_handouts
  edits:
    max(row) for: max([0] + row) for
  accepted: [best-starts-at-zero]
- kind: γ hard-coded as 0.9
  base: indexed
  edits:
    gamma * P: 0.9 * P
  accepted: [gamma-hard-coded]
- kind: old values not copied, so it stops after one sweep
  listed: false
  base: indexed
  edits:
    V.copy(): V
  accepted: [too-few-sweeps]

greedy_policy:
- kind: an argmax that starts from 0
  base: indexed
  edits:
    -np.inf: '0'
  accepted: [best-starts-at-zero]
- kind: min for max
  base: from_handouts
  edits:
    row[a] > row[best]: row[a] < row[best]
  accepted: [min-for-max]
- kind: the best values, not the actions
  base: vectorised
  code: |
    def greedy_policy(q):
        return np.max(q, axis=1)
  accepted: [value-for-action]
- kind: argmax down the columns
  base: vectorised
  code: |
    def greedy_policy(q):
        return q.argmax(axis=0)
  accepted: [best-along-wrong-axis, wrong-shape]
- kind: compares with the neighbouring action, not the best so far
  listed: false
  base: from_handouts
  edits:
    row[a] > row[best]: a > 0 and row[a] > row[a - 1]
  accepted: [best-value-not-updated]

policy_search:
- kind: stops after one pass
  base: from_handouts
  edits:
    "                    improved = True\n": ''
  accepted: [search-stops-early]
- kind: best score never updated
  base: from_handouts
  edits:
    policy, score = trial, trial_score: policy = trial
    'while improved:': 'for _ in range(10):'
  accepted: [best-score-not-kept]
- kind: best score never updated, and so never ends
  base: indexed
  edits:
    "                    best = score\n": ''
  accepted: [best-score-not-kept]
- kind: keeps the lower score
  base: indexed
  edits:
    score > best: score < best
  accepted: [min-for-max]
- kind: best score starts from 0
  base: indexed
  edits:
    best = evaluate(pi): best = 0
  accepted: [best-starts-at-zero]
- kind: a tie counts as an improvement
  listed: false
  base: from_handouts
  edits:
    trial_score > score: trial_score >= score
  accepted: [search-never-stops]
- kind: the trial is the policy itself, not a copy
  listed: false
  base: from_handouts
  edits:
    list(policy): policy
  accepted: [change-not-undone]
