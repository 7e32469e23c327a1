"""sqlite3, yq and the archivers."""

import json

from benchmarks.workloads import Workload
from benchmarks.workloads.files import project


def _table(rows):
    values = "".join(f"insert into t values ({n}, 'user {n * 7919 % 1000}', {n * 31 % 97});\n" for n in range(rows))
    return f"create table t(id integer primary key, name text, score integer);\nbegin;\n{values}commit;\n"


def _services(count):
    return "services:\n" + "".join(
        f"  - name: web{n}\n    port: {8000 + n}\n    tags: [a, b]\n    env:\n      MODE: live\n" for n in range(count)
    )


def _handwritten(count):
    """With comments, quotes, flow mappings and block scalars. Bashkit cannot read aliases."""
    return "# What we run — keep it sorted.\n\nservices:\n" + "".join(
        f"""  # number {n}
  - name: "web\\t{n}"  # shown to users
    port: {8000 + n}
    limits: {{cpu: 500m, memory: '{n % 9}Gi'}}
    "app.io/owner": 'Zoë''s team'
    script: |
      echo starting {n}
      exec serve --port $PORT
    about: >-
      A service that
      does thing {n}.

"""
        for n in range(count)
    )


def _sqlite(scale):
    yield Workload("sqlite3 select", "sqlite3 :memory: 'select @ROUND@ + 1'", short=True)
    for size, rows in ("small", 10), ("large", 9000 * scale):
        script = "rm -f d; sqlite3 d < t.sql; sqlite3 d 'select count(*), sum(score) + @ROUND@ from t'"
        yield Workload(f"sqlite3 {size} load", script, {"t.sql": _table(rows)}, short=size == "small")
    query = "select a.name, count(*) from t a join t b on b.id = a.score group by 1 order by 2, 1; select * from t"
    script = f"rm -f d; sqlite3 d < t.sql; sqlite3 d '{query}' | wc -c # @ROUND@"
    yield Workload("sqlite3 large query", script, {"t.sql": _table(9000 * scale)})
    rows = "".join(f"insert into t values ({n}, 'user{n}', {n}.5);" for n in range(100))
    for mode in "list", "csv", "json":
        query = f"create table t(id, name, score); {rows} select a.id, a.name, b.score from t a, t b"
        script = "; ".join([f'sqlite3 -{mode} :memory: "{query}"'] * scale)
        yield Workload(f"sqlite3 rows as {mode}", f"{{ {script}; }} | grep -o user1 | wc -l # @ROUND@")


def _yq(scale):
    for size, count in ("small", 3), ("large", 1000 * scale):
        plain, short = {"a.yaml": _services(count)}, size == "small"
        script = "yq '.services | map(.port) | add + @ROUND@' a.yaml"
        yield Workload(f"yq {size}", script, plain, short)
        handwritten = {"a.yaml": _handwritten(count // 2)}
        yield Workload(f"yq {size}, handwritten", script, handwritten, short)
        # The yq that checks the output prints JSON unless told otherwise, so only what both formats share is counted.
        script = "yq '.services | map(.port += @ROUND@)' a.yaml | grep -c web"
        yield Workload(f"yq {size}, writing", script, handwritten, short)
        script = "yq '.services[0].port = 1@ROUND@' a.yaml | grep -c web"
        yield Workload(f"yq {size}, editing", script, handwritten, short)


def _archives(scale):
    log = "".join(json.dumps({"id": n, "path": f"/item/{n * 7919 % 5003}"}) + "\n" for n in range(40_000 * scale))
    scripts = {
        "tar": "tar -cf a.tar src; mkdir out; tar -xf a.tar -C out; cat out/src/*/*/* | wc -c",
        "tar -z and list": "tar -czf a.tgz src; tar -tzf a.tgz | grep -c file",
        "zip": "zip -r a.zip src > log; mkdir out; unzip a.zip -d out > log; cat out/src/*/*/* | wc -c",
        "gzip": "gzip src/*/*/*; gunzip src/*/*/*; cat src/*/*/* | wc -c",
    }
    trees = {"12 files": project(3, 4), "900 files": project(30 * scale, 30), "a log": {"src/a/b/file.log": log}}
    for name, script in scripts.items():
        for size, files in trees.items():
            yield Workload(f"{name}, {size}", f"{script} # @ROUND@", files, short=size == "12 files")


def workloads(scale):
    for group in _sqlite, _yq, _archives:
        yield from group(scale)
