# Model-written wrong answers with model-labelled diagnoses. ../diagnosis.py explains the fields.

epsilon_greedy_probs:
- kind: ε inverted
  base: vectorised
  edits:
    epsilon / q_row.size + (1 - epsilon) *: (1 - epsilon) / q_row.size + epsilon *
  accepted: [epsilon-inverted]
- kind: the best action gets only 1 − ε, so the sum is short
  base: indexed
  edits:
    += 1 - eps: = 1 - eps
  accepted: [probabilities-do-not-sum-to-one]
- kind: exploring only among the other actions
  base: indexed
  edits:
    eps / nA: eps / max(nA - 1, 1)
    += 1 - eps: = 1 - eps
  accepted: [explores-only-other-actions]
- kind: the greedy share given whole to each tied action
  base: vectorised
  edits:
    ' / is_best.sum()': ''
  accepted: [greedy-share-for-each-tie]
- kind: ε not divided by the number of actions
  base: from_handouts
  edits:
    epsilon / len(q_row): epsilon
  accepted: [epsilon-not-divided]
- kind: a max that starts from 0
  base: from_handouts
  in: best_action
  edits:
    q_row[a] > q_row[best]: q_row[a] > max(q_row[best], 0)
  accepted: [best-starts-at-zero]

epsilon_greedy:
- kind: ε inverted
  base: from_handouts
  edits:
    < epsilon: '> epsilon'
  accepted: [epsilon-inverted]
- kind: ε ignored for 0.1
  base: indexed
  edits:
    '< eps:': '< 0.1:'
  accepted: [epsilon-hard-coded]
- kind: no exploration
  base: indexed
  edits:
    rng.random() < eps: rng.integers(1, 100) < eps
  accepted: [no-exploration]
- kind: exploring only among the other actions
  base: indexed
  edits:
    rng.integers(len(q_row)): rng.choice(np.delete(np.arange(len(q_row)), np.argmax(q_row)))
  accepted: [explores-only-other-actions]
- kind: the last action never drawn
  base: indexed
  edits:
    rng.integers(len(q_row)): rng.integers(0, len(q_row) - 1)
  accepted: [action-never-explored]
- kind: min for max
  base: indexed
  edits:
    argmax: argmin
  accepted: [min-for-max]
- kind: seeded again at every draw
  listed: false
  base: from_handouts
  edits:
    '    if random': "    random.seed(0)\n    if random"
  accepted: [reseeded]
- kind: a normal draw compared with ε
  listed: false
  base: indexed
  edits:
    rng.random(): np.random.randn()
  accepted: [wrong-chance-of-exploring]

q_from_experience:
- kind: one counter for all pairs
  base: from_handouts
  edits:
    for s, a, reward, s2 in experiences: for k, (s, a, reward, s2) in enumerate(experiences, 1)
    / counts[s, a]: / k
  accepted: [counter-shared]
- kind: one counter for each state
  base: indexed
  edits:
    1 / N[s, a]: 1 / N[s].sum()
  accepted: [counter-shared]
- kind: counts start at 1
  base: vectorised
  edits:
    np.zeros(q.shape): np.ones(q.shape)
  accepted: [schedule-off-by-one]
- kind: max over the old state's row
  base: vectorised
  edits:
    q[e.next_state].max(): q[e.state].max()
  accepted: [target-from-old-state]
- kind: the same action only
  base: from_handouts
  edits:
    max(q[s2]): q[s2][a]
  accepted: [target-with-same-action]
- kind: argmax for max
  base: indexed
  edits:
    np.max: np.argmax
  accepted: [argmax-for-max]
- kind: no step size
  base: indexed
  edits:
    lr * (: (
  accepted: [no-step-size]

q_learning:
- kind: the next action's value, which is SARSA
  base: indexed
  code: |
    def q_learning(env, Q, n_episodes, alpha, gamma, eps, rng):
        for episode in range(n_episodes):
            state = env.reset()[0]
            action = epsilon_greedy(Q[state], eps, rng)
            for t in range(10**6):
                out = env.step(action)
                following = epsilon_greedy(Q[out[0]], eps, rng)
                Q[state][action] += alpha * (out[1] + gamma * Q[out[0]][following] - Q[state][action])
                state, action = out[0], following
                if out[2] or out[3]:
                    break
        return Q
  accepted: [sampled-target]
- kind: next action picked before the update
  base: from_handouts
  edits:
    "            a = epsilon_greedy(q[s], epsilon, rng)\n": ''
    done = False: "a = epsilon_greedy(q[s], epsilon, rng)\n        done = False"
    target = reward: "a2 = epsilon_greedy(q[s2], epsilon, rng)\n            target = reward"
    s = s2: s, a = s2, a2
  accepted: [picked-before-update]
- kind: max over the old state's row
  base: from_handouts
  edits:
    max(q[s2]): max(q[s])
  accepted: [target-from-old-state]
- kind: argmax for max
  base: vectorised
  edits:
    q[s2].max(): q[s2].argmax()
  accepted: [argmax-for-max]
- kind: truncation treated as termination
  base: vectorised
  edits:
    (not terminated): (not (terminated or truncated))
  accepted: [truncation-as-termination]
- kind: truncated ignored
  base: from_handouts
  edits:
    terminated or truncated: terminated
  accepted: [truncated-ignored]
- kind: one episode too many
  base: indexed
  edits:
    played < n_episodes: played <= n_episodes
  accepted: [wrong-number-of-episodes]
- kind: the old four-value step
  base: indexed
  edits:
    ns, r, term, trunc, _ =: ns, r, term, _ =
  accepted: [old-gym-step]
- kind: ε decayed
  base: indexed
  edits:
    played += 1: "played += 1\n        eps *= 0.99"
  accepted: [epsilon-decayed]
- kind: acts on the table that it was given
  base: vectorised
  edits:
    q = q.copy(): given, q = q, q.copy()
    epsilon_greedy(q[s]: epsilon_greedy(given[s]
  accepted: [acting-on-stale-table]
- kind: ε inverted
  base: indexed
  edits:
    < eps else: '> eps else'
  accepted: [epsilon-inverted]
- kind: α and γ swapped
  base: from_handouts
  edits:
    gamma * max: alpha * max
    += alpha *: += gamma *
  accepted: [parameters-mixed-up]
- kind: the state never moves on
  listed: false
  base: from_handouts
  edits:
    "            s = s2\n": ''
  accepted: [state-not-advanced]

sarsa:
- kind: a greedy target, which is Q-learning
  base: indexed
  edits:
    Q[ns, na]: Q[ns].max()
  accepted: [greedy-target]
- kind: next action drawn again to act
  base: indexed
  edits:
    s, a = ns, na: s, a = ns, policy(ns)
  accepted: [next-action-drawn-twice]
- kind: next action from the old state's row
  base: from_handouts
  edits:
    epsilon_greedy(q[s2]: epsilon_greedy(q[s]
  accepted: [next-action-from-old-state]
- kind: each episode's first action uniform
  base: indexed
  edits:
    a = policy(s): a = env.action_space.sample()
  accepted: [first-action-not-epsilon-greedy]
- kind: the last step's update skipped
  base: indexed
  edits:
    "            if term or trunc:\n                break\n": ''
    na = policy(ns): "if term or trunc:\n                break\n            na = policy(ns)"
  accepted: [last-step-skipped]
- kind: the old one-value reset
  base: from_handouts
  edits:
    s, _info = env.reset(): s = env.reset()
  accepted: [old-gym-reset]
- kind: one episode too few
  base: from_handouts
  edits:
    range(n_episodes): range(1, n_episodes)
  accepted: [wrong-number-of-episodes]
- kind: truncation treated as termination
  base: from_handouts
  edits:
    target = reward + gamma * q[s2][a2]: target = reward if terminated or truncated else reward + gamma * q[s2][a2]
  accepted: [truncation-as-termination]
- kind: no exploration
  base: indexed
  edits:
    epsilon_greedy(Q[s], eps, rng): Q[s].argmax()
  accepted: [no-exploration]
- kind: steps on after the end
  base: from_handouts
  edits:
    'while not done:': 'for _t in range(100):'
  accepted: [stepping-after-the-end]
- kind: the action never moves on
  listed: false
  base: from_handouts
  edits:
    s, a = s2, a2: s = s2
  accepted: [action-not-advanced]

expected_sarsa:
- kind: a plain mean over actions
  base: vectorised
  edits:
    epsilon_greedy_probs(q[s2], epsilon) @ q[s2]: q[s2].mean()
  accepted: [plain-mean-target]
- kind: probabilities from the old state's row
  base: from_handouts
  edits:
    epsilon_greedy_probs(q[s2]: epsilon_greedy_probs(q[s]
  accepted: [probabilities-from-old-state]
- kind: ε not divided by the number of actions
  base: indexed
  edits:
    eps / nA: eps
  accepted: [epsilon-not-divided]
- kind: the greedy share on the sampled action
  base: indexed
  edits:
    pi[np.argmax(Q[ns])]: pi[na]
  accepted: [greedy-share-on-sampled-action]
- kind: the greedy share given whole to each tied action
  base: indexed
  edits:
    pi[np.argmax(Q[ns])]: pi[Q[ns] == Q[ns].max()]
  accepted: [greedy-share-for-each-tie]
- kind: γ left out
  base: from_handouts
  edits:
    gamma * expected: expected
  accepted: [gamma-left-out]
- kind: old value not scaled by 1 − α
  base: vectorised
  edits:
    (1 - alpha) * q[s, a]: q[s, a]
  accepted: [old-value-not-scaled]
- kind: seeded again for every episode
  listed: false
  base: indexed
  edits:
    s, _ = env.reset(): "rng = np.random.default_rng(0)\n        s, _ = env.reset()"
  accepted: [reseeded]

mc_control:
- kind: every visit
  base: from_handouts
  edits:
    'if pairs[t] not in pairs[:t]:': 'if True:'
  accepted: [every-visit]
- kind: last visit
  base: from_handouts
  edits:
    pairs[:t]: pairs[t + 1 :]
  accepted: [last-visit]
- kind: first visit judged by state
  base: indexed
  edits:
    (s, a) not in seen: s not in seen
    seen.add((s, a)): seen.add(s)
  accepted: [first-visit-by-state]
- kind: history not cleared between episodes
  base: indexed
  edits:
    "        history = []\n": ''
    '    for _ in range(n_': "    history = []\n    for _ in range(n_"
  accepted: [history-not-cleared]
- kind: the whole episode's return for every pair
  base: vectorised
  edits:
    'discounts[: len(rewards) - t] @ rewards[t:]': discounts @ rewards
  accepted: [whole-episode-return]
- kind: discount counted from the episode's start
  base: vectorised
  edits:
    'discounts[: len(rewards) - t]': discounts[t:]
  accepted: [discount-from-episode-start]
- kind: rewards, not returns
  base: from_handouts
  edits:
    total = rewards[t] + gamma * total: total = rewards[t]
  accepted: [rewards-not-returns]
- kind: credits the state entered
  base: indexed
  edits:
    history.append((s, a, r)): history.append((ns, a, r))
  accepted: [credited-to-state-entered]
- kind: the return grows only at first visits
  listed: false
  base: from_handouts
  edits:
    "            total = rewards[t] + gamma * total\n": ''
    s, a = pairs[t]: "total = rewards[t] + gamma * total\n                s, a = pairs[t]"
  accepted: [repeat-rewards-dropped]

k_step_sarsa:
- kind: waiting pairs never updated
  base: vectorised
  edits:
    ' or (over and pairs)': ''
  accepted: [tail-not-updated]
- kind: tail updated newest first
  base: indexed
  edits:
    in range(len(buffer)): in reversed(range(len(buffer)))
  accepted: [tail-newest-first]
- kind: buffer not cleared between episodes
  base: indexed
  edits:
    "        buffer = []\n": ''
    '    for _ in range(n_': "    buffer = []\n    for _ in range(n_"
  accepted: [history-not-cleared]
- kind: a buffer one slot short
  base: indexed
  edits:
    len(buffer) >= k: len(buffer) >= k - 1
  accepted: [k-off-by-one]
- kind: bootstrap discounted by γ, not γ^k
  base: from_handouts
  edits:
    gamma ** (last - tau): gamma
  accepted: [bootstrap-discount]
- kind: rewards' exponent one too high
  base: from_handouts
  edits:
    (i - tau - 1): (i - tau)
  accepted: [reward-discounted]
- kind: truncation treated as termination
  base: from_handouts
  edits:
    last < end or not terminated: tau + k < end
  accepted: [truncation-as-termination]
- kind: bootstrap one step early
  base: from_handouts
  edits:
    q[states[last]][actions[last]]: q[states[last - 1]][actions[last - 1]]
  accepted: [bootstrap-off-by-one]
- kind: a greedy bootstrap
  base: vectorised
  edits:
    '*rewards, q[s, a]': '*rewards, q[s].max()'
  accepted: [greedy-target]

sarsa_lambda:
- kind: traces not reset between episodes
  base: indexed
  edits:
    "        E.fill(0)\n": ''
  accepted: [traces-not-reset]
- kind: traces not reset between episodes, in a dict
  base: from_handouts
  edits:
    "        traces = {}\n": ''
    '    for _ in range(n_': "    traces = {}\n    for _ in range(n_"
  accepted: [traces-not-reset]
- kind: traces kept per state
  base: vectorised
  edits:
    np.zeros_like(q): np.zeros((len(q), 1))
    traces[s, a] += 1: traces[s] += 1
  accepted: [traces-per-state]
- kind: replacing traces
  base: from_handouts
  edits:
    traces.get((s, a), 0.0) + 1: '1.0'
  accepted: [replacing-traces]
- kind: decay without γ
  base: vectorised
  edits:
    traces *= gamma * lam: traces *= lam
  accepted: [decay-without-gamma]
- kind: decay without λ
  base: indexed
  edits:
    E *= gamma * lam: E *= gamma
  accepted: [decay-without-lambda]
- kind: only the current pair updated
  base: indexed
  edits:
    Q += alpha * delta * E: Q[s, a] += alpha * delta * E[s, a]
  accepted: [only-current-updated]
- kind: decay between the bump and the update
  base: indexed
  edits:
    "            E *= gamma * lam\n": ''
    E[s, a] += 1: "E[s, a] += 1\n            E *= gamma * lam"
  accepted: [trace-order]
- kind: sign of the error reversed
  base: from_handouts
  edits:
    reward + gamma * q[s2][a2] - q[s][a]: q[s][a] - (reward + gamma * q[s2][a2])
  accepted: [error-sign-reversed]
