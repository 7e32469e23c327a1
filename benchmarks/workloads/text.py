"""The text filters, on 20 lines and on 100,000."""

from random import Random

from benchmarks.workloads import Workload

SCRIPTS = {
    "sort": "sort table",
    "sort numbers": "sort -rn numbers",
    "sort by fields": "sort -t, -k3,3 -k4,4n table",
    "sort -u": "sort -u words",
    "uniq -c": "uniq -c words",
    "cut one field": "cut -d, -f2 table",
    "cut fields": "cut -d, -f1,4 table",
    "cut bytes": "cut -c3-12 table",
    "tr": "tr a-z A-Z < table",
    "tr -s": "tr -cs a-z '\\n' < table",
    "wc": "wc table",
    "diff": "diff -u table edited",
    "most frequent": "sort words | uniq -c | sort -rn | head -n 3",
    "paste": "paste words numbers",
    "tac": "tac table",
    "nl": "nl table",
    "base64": "base64 table | base64 -d",
    "sha256sum": "sha256sum table",
}


def files(count):
    random = Random(count)
    words = [f"word{int(random.paretovariate(0.8))}" for _ in range(count)]
    numbers = [str(random.randrange(10**6)) for _ in range(count)]
    table = [f"{random.getrandbits(32):x},{words[n]},region{n % 13},{numbers[n]},some more text" for n in range(count)]
    edited = [line.upper() if n % (count // 20 + 7) == 3 else line for n, line in enumerate(table)]
    lists = {"words": words, "numbers": numbers, "table": table, "edited": edited}
    return {name: "\n".join(lines) + "\n" for name, lines in lists.items()}


def workloads(scale):
    for size, count in (("small", 20), ("large", 100_000 * scale)):
        available = files(count)
        for name, script in SCRIPTS.items():
            used = {path: text for path, text in available.items() if path in script.split()}
            yield Workload(f"{name}, {size}", f"{script} > out; wc -l < out # @ROUND@", used, short=size == "small")
