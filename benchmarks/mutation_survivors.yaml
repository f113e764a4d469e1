# Mutants that are right answers. mutation.py fails if any other earns full marks.

- exercises: [value_iteration]
  lines:
  - 'if largest_change <= 1e-06:'
  reason: Stopping at a change of exactly 1e-6 is as accurate as stopping just under it.

- exercises: [td_one]
  lines:
  - traces *= gamma / lam
  - traces *= gamma ** lam
  reason: λ is 1 in TD(1), so both are γ. They lose points in td_lambda.

- exercises:
    [epsilon_greedy, q_learning, sarsa, expected_sarsa, mc_control, k_step_sarsa, sarsa_lambda]
  lines:
  - 'if rng.random() <= epsilon:'
  reason: A draw equals ε with a chance of at most 1 in 2**53.

- exercises: [k_step_sarsa]
  lines:
  - 'while len(waiting) >= k or (done and waiting):'
  reason: No more than k pairs are ever waiting.

- exercises: [k_step_sarsa]
  lines:
  - 'while len(waiting) is k or (done and waiting):'
  reason: CPython keeps one object for each integer up to 256, so this is the same for any such k.
