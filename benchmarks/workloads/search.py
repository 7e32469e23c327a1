"""grep, rg, sed and awk, on a 5 MB log and a tree of 2,000 files."""

import random

from benchmarks.workloads import Workload

LOG_SCRIPTS = {
    "grep a word": "grep ERROR log",
    "grep -ci": "grep -ci 'timeout' log",
    "grep -vn": "grep -vn INFO log",
    "grep -E alternatives": "grep -E ' (404|500|503) [0-9]+ ' log",
    "grep -oE addresses": r"grep -oE '[0-9]+\.[0-9]+\.[0-9]+\.[0-9]+' log",
    "grep -C": "grep -C2 'POST /api/orders/1.* 500 ' log",
    "grep -iE words": "grep -iE 'error|warn|timeout' log",
    "grep -w": "grep -w 404 log",
    "grep -v": "grep -v DEBUG log",
    "rg -o": r"rg -o 'user\d+' log",
    "rg -n": r"rg -n 'user\d+7 .* 404' log",
    "sed literal": "sed 's/INFO/info/g' log",
    "sed groups": r"sed -E 's/^([^ ]+) ([A-Z]+) ([0-9.]+)/\3 \2 \1/' log",
    "sed digits": "sed 's/[0-9][0-9]*/N/g' log",
    "sed -n extract": r"sed -n 's/.* \(user[0-9]*\) POST .*/\1/p' log",
    "sed addresses": "sed -e '/DEBUG/d' -e '1000,2000d' -e '/ERROR/s/$/ !/' log",
    "sed first match": "sed 's/ .*//' log",
    "sed range": "sed -n '/ERROR/,/WARN/p' log",
    "awk columns": "awk '{print $3, $7}' log",
    "awk sum": "awk '{bytes += $8} END {print bytes}' log",
    "awk group by": "awk '{n[$4]++; b[$4] += $8} "
    'END {for (u in n) printf "%s %d %.1f\\n", u, n[u], b[u] / n[u]}\' log | sort',
    "awk filter": 'awk \'$7 >= 500 && $5 == "GET" {print NR ": " $6}\' log',
    "awk split and gsub": 'awk \'/api/ {n = split($6, part, "/"); '
    'gsub(/[0-9]+/, "N", part[n]); print part[3], part[n]}\' log',
    "awk maximum": "awk '$8 > most {most = $8; line = $0} END {print line}' log",
    "awk set a field": "awk '{$2 = tolower($2); print}' log",
    "awk match": "awk 'match($0, /user[0-9]+/) {print substr($0, RSTART, RLENGTH)}' log",
    "awk first of each": "awk '!seen[$3]++' log",
}
TREE_SCRIPTS = {
    "grep -rn": "grep -rn TODO src | sort",
    "grep -rlE": "grep -rlE 'def (load|save)_[a-z]+7' --include='*.py' src | sort",
    "rg in a tree": "rg -n 'import (os|sys)' src | sort",
    "rg -C in a tree": "rg -C1 TODO src | wc -l",
    "rg --files": "rg --files -g '*.md' src | sort",
    "sed over files": "sed -n '/^def /p' src/*/*.py",
    "awk over files": "awk 'FNR == 1 {files++} {words += NF} END {print files, words}' src/*/*",
}
SHORT_SCRIPTS = {
    "short grep": "grep -n 'b.*@ROUND@\\|two' notes",
    "short sed": "sed 's/two/@ROUND@/' notes",
    "short awk": "awk '{total += $2} END {print total + @ROUND@}' notes",
}


def log(lines):
    pick = random.Random(1)
    return "".join(
        f"2024-03-{1 + n // 2000 % 28:02}T{n // 60 % 24:02}:{n % 60:02}:{pick.randrange(60):02}Z "
        f"{pick.choices(['INFO', 'DEBUG', 'WARN', 'ERROR'], [70, 15, 10, 5])[0]} "
        f"10.{pick.randrange(4)}.{pick.randrange(16)}.{pick.randrange(256)} user{pick.randrange(500)} "
        f"{pick.choice(['GET', 'GET', 'POST', 'PUT'])} "
        f"/api/{pick.choice(['orders', 'users', 'items'])}/{pick.randrange(9999)} "
        f"{pick.choices([200, 301, 404, 500], [85, 5, 7, 3])[0]} {pick.randrange(90_000)} "
        f"{pick.choices(['request served from cache', 'request served', 'upstream Timeout, retrying'], [9, 9, 1])[0]}\n"
        for n in range(lines)
    )


def tree(files):
    pick = random.Random(2)

    def source():
        functions = (
            f"def {pick.choice(['load', 'save', 'check'])}_item{pick.randrange(100)}(path):\n"
            f"    {pick.choices(['# TODO: handle errors', 'data = read(path)'], [1, 20])[0]}\n    return data\n\n"
            for _ in range(pick.randint(5, 25))
        )
        return f"import {pick.choice(['os', 'sys', 're', 'json'])}\n\n{''.join(functions)}"

    return {f"src/package{n % 50}/module{n}.{'md' if n % 7 == 0 else 'py'}": source() for n in range(files)}


def workloads(scale):
    for scripts, files in ((LOG_SCRIPTS, {"log": log(50_000 * scale)}), (TREE_SCRIPTS, tree(2000 * scale))):
        for name, script in scripts.items():
            yield Workload(name, f"{script} # @ROUND@", files)
    for name, script in SHORT_SCRIPTS.items():
        yield Workload(name, script, {"notes": "one 1\ntwo 2\nthree 3\n"}, short=True)
