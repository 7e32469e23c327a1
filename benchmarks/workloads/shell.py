"""The shell language itself."""

from benchmarks.workloads import Workload

LINES = "".join(f"{n} user{n % 97} /srv/app/item-{n * 7919 % 1000}.html\n" for n in range(10_000))
WORDS = "".join(f"word{n * 31 % 53}\n" for n in range(600))


def workloads():
    yield Workload("echo", "echo hello @ROUND@", short=True)
    yield Workload("assign and test", 'x=@ROUND@; if [ "$x" -ge 0 ]; then echo "ok $((x + 1))"; fi', short=True)
    yield Workload("file operations", "mkdir -p a/b; echo @ROUND@ > a/b/f; cp a/b/f a/g; cat a/g; rm -r a", short=True)
    yield Workload(
        "five-stage pipe",
        "cat words | sort | uniq -c | sort -rn | head -3 # @ROUND@",
        {"words": WORDS},
        short=True,
    )
    yield Workload(
        "arithmetic and string loop",
        """sum=@ROUND@; s=
        for ((i = 0; i < 20000; i++)); do
          sum=$(((sum + i * 3) % 1000003))
          if ((i % 100 == 0)); then s="$s${sum:0:1}"; fi
          word="item-$i"
        done
        echo "$sum ${#s} $word" """,
    )
    yield Workload(
        "while with test",
        'i=0; n=@ROUND@; while [ $i -lt 20000 ]; do i=$((i + 1)); [ "$i" = 7 ] || n=$((n + 2)); done; echo $n',
    )
    yield Workload(
        "function calls",
        """add() { local a=$1 b=$2; total=$((total + a * b)); return 0; }
        total=@ROUND@; for i in {1..10000}; do add "$i" 3; done; echo $total""",
    )
    yield Workload(
        "command substitution",
        """twice() { echo "$1$1"; }
        n=@ROUND@; for i in {1..3000}; do v=$(twice "$i"); n=$((n + ${#v})); done; echo $n""",
    )
    yield Workload(
        "string operators",
        """n=@ROUND@
        for i in {1..5000}; do
          p="/srv/app/v$i/main.tar.gz"; b=${p##*/}; d=${p%/*}; u=${b^^}; r=${d//\\//_}
          case $r in *7) n=$((n + ${#u})) ;; esac
          [[ $p == */v1* ]] && n=$((n + 1))
        done; echo $n $u $r""",
    )
    yield Workload(
        "arrays",
        """a=(); declare -A seen; n=@ROUND@
        for ((i = 0; i < 5000; i++)); do a+=("v$((i % 250))"); done
        for v in "${a[@]}"; do seen[$v]=$((${seen[$v]:-0} + 1)); done
        for ((i = 0; i < 1000; i++)); do n=$((n + ${seen[${a[i]}]})); done; echo ${#a[@]} ${#seen[@]} $n""",
    )
    yield Workload(
        "while read",
        """n=@ROUND@; while read -r id user path; do [[ $user == user7 ]] && n=$((n + id)); done < log; echo $n""",
        {"log": LINES},
    )
    yield Workload(
        "printf to a file",
        """for i in {1..5000}; do printf '%05d %s\\n' "$i" @ROUND@ >> out; done; wc -l < out""",
    )
    yield Workload("pipeline", "seq 300000 | tr 0-4 a-e | cut -c 2- | sort | uniq | wc -l # @ROUND@")
