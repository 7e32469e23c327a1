"""jq, on a JSON array and on one record a line."""

import json
from random import Random

from benchmarks.workloads import Workload

CITIES = ["Oslo", "Lima", "Kyiv", "Pune", "Cork", "Nara", "Graz"]
BULK = {
    "count": "jq length all.json",
    "select": "jq -c '[.[] | select(.active and .age > 40) | {id, name}]' all.json",
    "sum": "jq '[.[].score] | add / length' all.json",
    "group": "jq -c 'group_by(.address.city) | map({city: .[0].address.city, top: (map(.age) | max)})' all.json",
    "sort": "jq -r 'sort_by(-.score, .id) | .[:100][] | .name' all.json",
    "csv": "jq -r '.[] | [.id, .name, .address.city] | @csv' all.json",
    "reduce": "jq -c 'reduce .[] as $r ({}; .[$r.address.city] += $r.age)' all.json",
    "update": "jq -c 'map(.age += 1 | del(.tags))' all.json",
    "table": "jq 'reduce .[] as $r ({}; .ages[$r.email] = (.ages[$r.email] // 0) + $r.age) | .ages | length' all.json",
    "compact lines": "jq -c . lines.json",
    "pretty-print": "jq . all.json",
    "regex": "jq '[.[] | select(.email | test(\"7@.*org$\"))] | length' all.json",
    "lines": "jq -r 'select(.tags | length > 1) | \"\\(.id): \\(.name | ascii_upcase)\"' lines.json",
}


def records(count):
    random = Random(1)
    return [
        {
            "id": number,
            "name": f"user {random.randrange(10**6)}",
            "email": f"u{number}@example.{random.choice(['com', 'org'])}",
            "age": random.randrange(18, 80),
            "score": random.randrange(10_000) / 100,
            "active": random.random() < 0.5,
            "tags": random.sample(CITIES, random.randrange(4)),
            "address": {"city": random.choice(CITIES), "zip": f"{random.randrange(10**5):05}"},
        }
        for number in range(count)
    ]


def workloads(scale):
    small, rows = {"a.json": json.dumps(records(5))}, records(20_000 * scale)
    yield Workload("jq field", """echo '{"a": {"b": @ROUND@}}' | jq .a.b""", short=True)
    yield Workload("jq small filter", "jq -c 'map(select(.age > 30) | .name)' a.json # @ROUND@", small, short=True)
    yield Workload("jq new program", "jq -c 'map(select(.id != @ROUND@) | {name})' a.json", small, short=True)
    files = {"all.json": json.dumps(rows), "lines.json": "".join(json.dumps(row) + "\n" for row in rows)}
    for name, script in BULK.items():
        path = script.rpartition(" ")[2]
        yield Workload(f"jq {name}", f"{script} | tail -n 3 | wc -c # @ROUND@", {path: files[path]})
