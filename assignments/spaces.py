"""The kind of environment that learners take. Apart from `common`, as Gymnasium loads slowly."""

from typing import TypeAlias

import gymnasium

Env: TypeAlias = gymnasium.Env[int, int]
