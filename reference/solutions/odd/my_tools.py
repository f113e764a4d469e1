"""A helper module of the student's own, shared by several assignments."""

print("my_tools is loaded")


class Mean:
    def __init__(self):
        self.count, self.value = 0, 0.0

    def add(self, sample):
        self.count += 1
        self.value += (sample - self.value) / self.count


def last_best(row):
    return max(range(len(row)), key=lambda a: (row[a], a))


def discounted(rewards, γ, tail=0.0):
    for reward in reversed(rewards):
        tail = reward + γ * tail
    return tail
