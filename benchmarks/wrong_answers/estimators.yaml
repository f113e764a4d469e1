# Model-written wrong answers with model-labelled diagnoses. ../diagnosis.py explains the fields.

k_step_return:
- kind: bootstrap discounted by γ, not γ^k
  base: from_handouts
  edits:
    gamma**m *: gamma *
- kind: bootstrap one step early
  base: indexed
  edits:
    next_values[i - 1]: next_values[max(i - 2, 0)]
- kind: rewards' exponent one too high
  base: from_handouts
  edits:
    gamma**i: gamma ** (i + 1)
- kind: bootstrap's exponent one too low
  base: vectorised
  in: all_returns
  edits:
    gamma * discounts * next_values: discounts * next_values
- kind: one step too many
  base: indexed
  edits:
    i < k: i <= k
- kind: γ^k though fewer than k steps are left
  base: from_handouts
  edits:
    gamma**m: gamma**k
- kind: no bootstrap at the end of a cut episode
  base: indexed
  edits:
    '    return G +': "    if i == len(rewards):\n        return G\n    return G +"

lambda_weights:
- kind: the last weight keeps its 1 − λ
  base: indexed
  edits:
    "    w[-1] = 1 - w[:-1].sum()\n": ''
- kind: all weights lack 1 − λ
  base: vectorised
  edits:
    "    weights[:-1] *= 1 - lam\n": ''
- kind: exponent one too high
  base: from_handouts
  edits:
    lam ** (k - 1): lam**k
    lam ** (n - 1): lam**n
- kind: the last weight's exponent one too high
  base: from_handouts
  edits:
    lam ** (n - 1): lam**n
- kind: weights rescaled to add up to 1
  listed: false
  base: indexed
  edits:
    w[-1] = 1 - w[:-1].sum(): w = w / w.sum() if lam < 1 else np.eye(n)[-1]

lambda_return:
- kind: the last weight keeps its 1 − λ
  base: indexed
  edits:
    + lam ** (n - 1): + (1 - lam) * lam ** (n - 1)
- kind: all weights lack 1 − λ
  base: indexed
  edits:
    (1 - lam) * sum: sum
- kind: γ and λ swapped
  base: vectorised
  edits:
    lambda_weights(lam,: lambda_weights(gamma,
    next_values, gamma): next_values, lam)
- kind: a plain mean of the returns
  base: vectorised
  edits:
    lambda_weights(lam, len(rewards)) @ all_returns(rewards, next_values, gamma): all_returns(rewards, next_values, gamma).mean()
- kind: the longest return left out
  base: from_handouts
  edits:
    range(1, n + 1): range(1, n)
- kind: k counted from 0
  base: indexed
  edits:
    range(1, n + 1): range(n)

k_step_td:
- kind: the last k − 1 states never updated
  base: indexed
  edits:
    'for t in range(n):': 'for t in range(n - k + 1):'
- kind: episodes shorter than k skipped
  base: from_handouts
  edits:
    '        old =': "        if len(episode) < k:\n            continue\n        old ="
- kind: bootstrap one step early
  base: indexed
  edits:
    ep[end - 1].next_state: ep[end - 1].state
- kind: bootstrap discounted by γ, not γ^k
  base: indexed
  edits:
    gamma ** (end - t): gamma
- kind: discount counted from the episode's start
  base: indexed
  edits:
    gamma ** (i - t): gamma**i
- kind: old values not copied
  base: indexed
  edits:
    V.copy(): V
- kind: a window one step short
  base: from_handouts
  edits:
    '[t:], k, gamma': '[t:], max(k - 1, 1), gamma'
- kind: reward index one too high
  base: indexed
  edits:
    ep[i].reward for i in range(t, end): ep[i + 1].reward for i in range(t, min(end, n - 1))

lambda_return_td:
- kind: old values not copied, going backwards
  base: indexed
  edits:
    V.copy(): V
- kind: newest value of the state left
  base: from_handouts
  edits:
    target - old[state]: target - v[state]
- kind: γ and λ swapped in the call
  base: vectorised
  edits:
    gamma, lam) for: lam, gamma) for
- kind: the whole episode's λ-return for every state
  base: from_handouts
  edits:
    rewards[t:], next_values[t:]: rewards, next_values
- kind: schedule counted from 2
  base: indexed
  edits:
    alpha(T): alpha(T + 1)
- kind: old value not subtracted
  base: vectorised
  edits:
    targets - values[s]: targets
- kind: λ and 1 − λ swapped
  listed: false
  base: indexed
  edits:
    (1 - lam) * V_old[s2] + lam * G: lam * V_old[s2] + (1 - lam) * G
