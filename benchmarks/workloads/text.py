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
LARGE_ONLY = {
    "sort versions": "sort -V keys",
    "uniq": "uniq words",
    "uniq -c of runs": "uniq -c runs",
    "uniq -d": "uniq -d words",
    "cut ragged lines": "cut -d' ' -f2 prose",
    "wc of UTF-8": "wc prose",
    "comm": "comm -12 keys others",
    "join": "join -t, keys others",
    "column -t": "column -t -s, table",
    "fold -s": "fold -s -w 30 prose",
    "fmt": "head -n 5000 prose | fmt",
    "od": "od -An -tx1 numbers",
    "xxd": "xxd numbers",
    "strings": "strings prose",
    "shuf": "shuf words",
    "split": "split -l 1000 table; cat x??",
    "numfmt": "head -n 10000 numbers | numfmt --to=iec",
    "bc": "head -n 5000 numbers | sed 's/$/*3+1/' | bc",
}
IN_A_LOOP = {
    "head and tail": "head -n 3 table; tail -n 3 table",
    "sort, uniq and wc": "sort words; uniq -c words; wc -l words",
    "cut and tr": "cut -d, -f2 table; tr a-z A-Z < table",
    "diff": "diff table edited",
}


def files(count):
    random = Random(count)
    words = [f"word{int(random.paretovariate(0.8))}" for _ in range(count)]
    numbers = [str(random.randrange(10**6)) for _ in range(count)]
    table = [f"{random.getrandbits(32):x},{words[n]},region{n % 13},{numbers[n]},some more text" for n in range(count)]
    edited = [line.upper() if n % (count // 20 + 7) == 3 else line for n, line in enumerate(table)]
    syllables = ["the", "of", "and", "pipe", "shell", "file", "naïve", "größe", "日本", "directory"]
    prose = [" ".join(random.choices(syllables, k=random.randrange(12))) for _ in range(count)]
    keys, others = (sorted({f"v1.{random.randrange(2 * count):07},x" for _ in range(count)}) for _ in range(2))
    lists = {"words": words, "numbers": numbers, "table": table, "edited": edited}
    lists |= {"runs": sorted(words), "prose": prose, "keys": keys, "others": others}
    return {name: "\n".join(lines) + "\n" for name, lines in lists.items()}


def _workload(name, script, available, short=False):
    used = {path: text for path, text in available.items() if path in script.replace(";", " ").split()}
    return Workload(name, f"{script} > out; wc -l < out # @ROUND@", used, short)


def workloads(scale):
    small, large = files(20), files(100_000 * scale)
    for name, script in SCRIPTS.items():
        yield _workload(f"{name}, small", script, small, short=True)
    for name, script in (SCRIPTS | LARGE_ONLY).items():
        yield _workload(f"{name}, large", script, large)
    for name, script in IN_A_LOOP.items():
        yield _workload(f"{name}, in a loop", f"for i in {{1..{200 * scale}}}; do {script}; done", small)
