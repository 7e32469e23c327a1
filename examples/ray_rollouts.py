"""Spread 1,000 forks of one prepared shell over Ray workers, and move one between workers by snapshot."""

import ray

from pybash import Bash


@ray.remote
class Worker:
    def __init__(self, base: Bash) -> None:
        self.base = base
        self.shells: dict[int, Bash] = {}

    def step(self, rollout: int, script: str) -> str:
        if rollout not in self.shells:
            self.shells[rollout] = self.base.fork()
        return self.shells[rollout].exec(script).stdout

    def hand_over(self, rollout: int) -> dict:
        return self.shells.pop(rollout).snapshot()

    def take_over(self, rollout: int, snapshot: dict) -> None:
        self.shells[rollout] = self.base.fork()
        self.shells[rollout].restore(snapshot)


def main() -> None:
    ray.init(include_dashboard=False)  # or ray.init(address=...) for a cluster
    base = Bash(session=True, files={"numbers": "1\n2\n3\n"})
    base.exec("total() { paste -sd+ numbers | bc; }")
    workers = [Worker.remote(base) for _ in range(2)]
    steps = [workers[n % 2].step.remote(n, f"mine={n}; echo $mine >> numbers; total") for n in range(1000)]
    print("sum of all rollouts:", sum(map(int, ray.get(steps))))
    ray.get(workers[0].take_over.remote(7, workers[1].hand_over.remote(7)))
    print("moved:", ray.get(workers[0].step.remote(7, "echo $mine $(total)")), end="")


if __name__ == "__main__":
    main()
