# Model-written wrong answers with model-labelled diagnoses. ../diagnosis.py explains the fields.

k_step_return:
- kind: bootstrap discounted by γ, not γ^k
  base: from_handouts
  edits:
    gamma**m *: gamma *
  accepted: [bootstrap-discount]
- kind: bootstrap one step early
  base: indexed
  edits:
    next_values[i - 1]: next_values[max(i - 2, 0)]
  accepted: [bootstrap-off-by-one]
- kind: rewards' exponent one too high
  base: from_handouts
  edits:
    gamma**i: gamma ** (i + 1)
  accepted: [reward-discounted]
- kind: bootstrap's exponent one too low
  base: vectorised
  in: all_returns
  edits:
    gamma * discounts * next_values: discounts * next_values
  accepted: [bootstrap-discount]
- kind: one step too many
  base: indexed
  edits:
    i < k: i <= k
  accepted: [k-off-by-one]
- kind: γ^k though fewer than k steps are left
  base: from_handouts
  edits:
    gamma**m: gamma**k
  accepted: [bootstrap-discount]
- kind: no bootstrap at the end of a cut episode
  base: indexed
  edits:
    '    return G +': "    if i == len(rewards):\n        return G\n    return G +"
  accepted: [last-estimate-dropped]

lambda_weights:
- kind: the last weight keeps its 1 − λ
  base: indexed
  edits:
    "    w[-1] = 1 - w[:-1].sum()\n": ''
  accepted: [last-weight-not-remainder]
- kind: all weights lack 1 − λ
  base: vectorised
  edits:
    "    weights[:-1] *= 1 - lam\n": ''
  accepted: [weights-lack-one-minus-lambda]
- kind: exponent one too high
  base: from_handouts
  edits:
    lam ** (k - 1): lam**k
    lam ** (n - 1): lam**n
  accepted: [weight-power-off-by-one]
- kind: the last weight's exponent one too high
  base: from_handouts
  edits:
    lam ** (n - 1): lam**n
  accepted: [last-weight-not-remainder]
- kind: weights rescaled to add up to 1
  listed: false
  base: indexed
  edits:
    w[-1] = 1 - w[:-1].sum(): w = w / w.sum() if lam < 1 else np.eye(n)[-1]
  accepted: [weights-rescaled]

lambda_return:
- kind: the last weight keeps its 1 − λ
  base: indexed
  edits:
    + lam ** (n - 1): + (1 - lam) * lam ** (n - 1)
  accepted: [last-weight-not-remainder]
- kind: all weights lack 1 − λ
  base: indexed
  edits:
    (1 - lam) * sum: sum
  accepted: [weights-lack-one-minus-lambda]
- kind: γ and λ swapped
  base: vectorised
  edits:
    lambda_weights(lam,: lambda_weights(gamma,
    next_values, gamma): next_values, lam)
  accepted: [parameters-mixed-up]
- kind: a plain mean of the returns
  base: vectorised
  edits:
    lambda_weights(lam, len(rewards)) @ all_returns(rewards, next_values, gamma): all_returns(rewards, next_values, gamma).mean()
  accepted: [returns-weighted-equally]
- kind: the longest return left out
  base: from_handouts
  edits:
    range(1, n + 1): range(1, n)
  accepted: [longest-return-left-out]
- kind: k counted from 0
  base: indexed
  edits:
    range(1, n + 1): range(n)
  accepted: [k-off-by-one]

k_step_td:
- kind: the last k − 1 states never updated
  base: indexed
  edits:
    'for t in range(n):': 'for t in range(n - k + 1):'
  accepted: [tail-not-updated]
- kind: episodes shorter than k skipped
  base: from_handouts
  edits:
    '        old =': "        if len(episode) < k:\n            continue\n        old ="
  accepted: [short-episodes-skipped]
- kind: bootstrap one step early
  base: indexed
  edits:
    ep[end - 1].next_state: ep[end - 1].state
  accepted: [bootstrap-off-by-one]
- kind: bootstrap discounted by γ, not γ^k
  base: indexed
  edits:
    gamma ** (end - t): gamma
  accepted: [bootstrap-discount]
- kind: discount counted from the episode's start
  base: indexed
  edits:
    gamma ** (i - t): gamma**i
  accepted: [discount-from-episode-start]
- kind: old values not copied
  base: indexed
  edits:
    V.copy(): V
  accepted: [newest-values-for-old]
- kind: a window one step short
  base: from_handouts
  edits:
    '[t:], k, gamma': '[t:], max(k - 1, 1), gamma'
  accepted: [k-off-by-one]
- kind: reward index one too high
  base: indexed
  edits:
    ep[i].reward for i in range(t, end): ep[i + 1].reward for i in range(t, min(end, n - 1))
  accepted: [reward-index-off-by-one]

lambda_return_td:
- kind: old values not copied, going backwards
  base: indexed
  edits:
    V.copy(): V
  accepted: [newest-values-for-old]
- kind: newest value of the state left
  base: from_handouts
  edits:
    target - old[state]: target - v[state]
  accepted: [newest-values-for-old]
- kind: γ and λ swapped in the call
  base: vectorised
  edits:
    gamma, lam) for: lam, gamma) for
  accepted: [parameters-mixed-up]
- kind: the whole episode's λ-return for every state
  base: from_handouts
  edits:
    rewards[t:], next_values[t:]: rewards, next_values
  accepted: [whole-episode-return]
- kind: schedule counted from 2
  base: indexed
  edits:
    alpha(T): alpha(T + 1)
  accepted: [schedule-off-by-one]
- kind: old value not subtracted
  base: vectorised
  edits:
    targets - values[s]: targets
  accepted: [old-value-not-scaled]
- kind: λ and 1 − λ swapped
  listed: false
  base: indexed
  edits:
    (1 - lam) * V_old[s2] + lam * G: lam * V_old[s2] + (1 - lam) * G
  accepted: [lambda-inverted]
