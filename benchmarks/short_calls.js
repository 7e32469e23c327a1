// One short call on Node, beside just-bash: `node benchmarks/short_calls.js`, after `make site` and `make benchmark`.
import { Bash as JustBash } from "just-bash";
import { Bash } from "../dist/site/pybash.js";

const shells = {
  pybash: () => new Bash(),
  "just-bash": () => new JustBash(),
  "just-bash without defenseInDepth": () => new JustBash({ defenseInDepth: false }),
};

async function medianMicroseconds(action) {
  const times = [];
  for (let call = 0; call < 400; call++) {
    const start = performance.now();
    const { stdout } = await action();
    times.push(performance.now() - start);
    if (stdout !== "hi\n") throw new Error(`wrong output: ${stdout}`);
  }
  return Math.round(times.sort((a, b) => a - b)[200] * 1000);
}

const best = {};
for (let round = 0; round < 7; round++) {
  for (const [name, make] of Object.entries(shells)) {
    const shell = make();
    const row = (best[name] ??= { exec: Infinity, "new and exec": Infinity });
    row.exec = Math.min(row.exec, await medianMicroseconds(() => shell.exec("echo hi")));
    row["new and exec"] = Math.min(row["new and exec"], await medianMicroseconds(() => make().exec("echo hi")));
  }
}
console.table(best);
