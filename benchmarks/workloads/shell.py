"""The shell language itself."""

from benchmarks.workloads import Workload

SHORT = {
    "echo": "echo hello @ROUND@",
    "assign and test": 'x=@ROUND@; if [ "$x" -ge 0 ]; then echo "ok $((x + 1))"; fi',
    "file operations": "mkdir -p a/b; echo @ROUND@ > a/b/f; cp a/b/f a/g; cat a/g; rm -r a",
    "five-stage pipe": "cat words | sort | uniq -c | sort -rn | head -3 # @ROUND@",
}
LOOPS = {  # how many rounds, for @N@
    ("arithmetic and string loop", 20_000): """sum=@ROUND@; s=
        for ((i = 0; i < @N@; i++)); do
          sum=$(((sum + i * 3) % 1000003))
          if ((i % 100 == 0)); then s="$s${sum:0:1}"; fi
          word="item-$i"
        done
        echo "$sum ${#s} $word" """,
    ("while with test", 20_000): """i=0; n=@ROUND@
        while [ $i -lt @N@ ]; do i=$((i + 1)); [ "$i" = 7 ] || n=$((n + 2)); done; echo $n""",
    ("function calls", 10_000): """add() { local a=$1 b=$2; total=$((total + a * b)); return 0; }
        total=@ROUND@; for i in {1..@N@}; do add "$i" 3; done; echo $total""",
    ("command substitution", 3000): """twice() { echo "$1$1"; }
        n=@ROUND@; for i in {1..@N@}; do v=$(twice "$i"); n=$((n + ${#v})); done; echo $n""",
    ("substitution of a builtin", 3000): """for i in {1..@N@}; do v=$(printf %04d $i); done; echo $v @ROUND@""",
    ("programs in a loop", 1000): """for i in {1..@N@}; do
          name=$(basename "/srv/item$i.txt" .txt); upper=$(echo "$name" | tr a-z A-Z)
        done; echo $upper @ROUND@""",
    ("a script in a loop", 300): """cat > label.sh <<'END'
        set -eu
        usage() { echo "usage: $0 add|drop NUMBER" >&2; exit 2; }
        [ $# -eq 2 ] || usage
        case $1 in
          add) if [ "$2" -gt 9 ]; then echo "large $2"; else echo "small $2"; fi ;;
          drop) echo "dropped $2" ;;
          *) usage ;;
        esac\nEND
        for i in {1..@N@}; do bash label.sh add $i; done | tail -1 # @ROUND@""",
    ("string operators", 5000): """n=@ROUND@
        for i in {1..@N@}; do
          p="/srv/app/v$i/main.tar.gz"; b=${p##*/}; d=${p%/*}; u=${b^^}; r=${d//\\//_}
          case $r in *7) n=$((n + ${#u})) ;; esac
          [[ $p == */v1* ]] && n=$((n + 1))
        done; echo $n $u $r""",
    ("regular expressions", 3000): """n=@ROUND@
        for i in {1..@N@}; do
          [[ "user$i@a.org" =~ ^([a-z]+)([0-9]+)@ ]] && n=$((n + BASH_REMATCH[2]))
        done; echo $n""",
    ("arrays", 5000): """a=(); declare -A seen; n=@ROUND@
        for ((i = 0; i < @N@; i++)); do a+=("v$((i % 250))"); done
        for v in "${a[@]}"; do seen[$v]=$((${seen[$v]:-0} + 1)); done
        for ((i = 0; i < @N@ / 5; i++)); do n=$((n + ${seen[${a[i]}]})); done; echo ${#a[@]} ${#seen[@]} $n""",
    ("sieve", 3000): """n=@ROUND@
        for ((i = 2; i <= @N@; i++)); do
          [ -z "${out[i]}" ] && { n=$((n + 1)); for ((j = i * 2; j <= @N@; j += i)); do out[j]=1; done; }
        done; echo $n""",
    ("eval", 2000): """for i in {1..@N@}; do eval "v$((i % 50))=$i"; done; echo $v7 @ROUND@""",
    ("while read", 10_000): """n=@ROUND@
        while read -r id user path; do [[ $user == user7 ]] && n=$((n + id)); done < requests; echo $n""",
    ("printf to a file", 5000): """for i in {1..@N@}; do printf '%05d %s\\n' "$i" @ROUND@ >> out; done; wc -l < out""",
    ("pipeline", 100_000): "seq @N@ | tr 0-4 a-e | cut -c 2- | sort | uniq | wc -l # @ROUND@",
}


def workloads(scale):
    available = {
        "words": "".join(f"word{n * 31 % 53}\n" for n in range(600)),
        "requests": "".join(f"{n} user{n % 97} /srv/app/item-{n * 7919 % 1000}.html\n" for n in range(10_000 * scale)),
    }

    def files(script):
        return {name: text for name, text in available.items() if name in script}

    for name, script in SHORT.items():
        yield Workload(name, script, files(script), short=True)
    for (name, rounds), script in LOOPS.items():
        yield Workload(name, script.replace("@N@", str(rounds * scale)), files(script))
