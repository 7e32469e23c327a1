"""sqlite3 and yq."""

from benchmarks.workloads import Workload


def _table(rows):
    values = "".join(f"insert into t values ({n}, 'user {n * 7919 % 1000}', {n * 31 % 97});\n" for n in range(rows))
    return f"create table t(id integer primary key, name text, score integer);\nbegin;\n{values}commit;\n"


def _services(count):
    return "services:\n" + "".join(
        f"  - name: web{n}\n    port: {8000 + n}\n    tags: [a, b]\n    env:\n      MODE: live\n" for n in range(count)
    )


def workloads(scale):
    yield Workload("sqlite3 select", "sqlite3 :memory: 'select @ROUND@ + 1'", short=True)
    for size, rows in ("small", 10), ("large", 9000 * scale):
        script = "rm -f d; sqlite3 d < t.sql; sqlite3 d 'select count(*), sum(score) + @ROUND@ from t'"
        yield Workload(f"sqlite3 {size} load", script, {"t.sql": _table(rows)}, short=size == "small")
    query = "select a.name, count(*) from t a join t b on b.id = a.score group by 1 order by 2, 1; select * from t"
    script = f"rm -f d; sqlite3 d < t.sql; sqlite3 d '{query}' | wc -c # @ROUND@"
    yield Workload("sqlite3 large query", script, {"t.sql": _table(9000 * scale)})
    for size, count in ("small", 3), ("large", 1000 * scale):
        script = "yq '.services | map(.port) | add + @ROUND@' a.yaml"
        yield Workload(f"yq {size}", script, {"a.yaml": _services(count)}, short=size == "small")
