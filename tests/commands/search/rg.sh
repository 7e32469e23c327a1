### ignore files, hidden files and globs
mkdir -p r/.git r/src/gen r/build r/.hid r/docs/a/b; cd r
printf '%s\n' 'build/' '*.log' '!keep.log' '/top.txt' 'docs/**/x.md' > .gitignore; echo gen > src/.ignore
for f in top.txt src/top.txt a.log keep.log build/o.c src/m.py src/gen/g.py .hid/h .env docs/a/b/x.md docs/a/y.md; do echo word > $f; done
t() { echo "== $*"; rg "$@" < /dev/null | sort; }
t --files; t -l word; t -l --hidden word; t -lu word; t -luu word; t --files -g '*.py'; t --files -g '!*.{md,txt}'; t --files -g 'src/**'; t --files -g '!src'
t --files -tpy; t --files -Tmd; t --files --max-depth 1; t word src; t word ./docs/; t word a.log; t --files --no-ignore-vcs; t --files -g '*.log'; t --files --iglob '*.MD'; t --files -g 'docs/*'
cd docs; t --files; cd ..; rm -r .git; t --files
### output forms
printf '%s\n' 'foo bar foo' baz '  Foo' qux end > a; echo foo > b
t() { echo "== $*"; rg --sort path "$@"; echo $?; }
t foo a b; t -n -C1 foo a b; t -c foo a b; t --count-matches foo a; t -o -n --column foo a; t --vimgrep foo a; t --heading -n foo a b; t -ob foo a; t -S foo a; t -S Foo a
t -v -c foo a b; t --files-without-match baz a b; t -I foo a b; t --trim Foo a; t -M5 foo a b; t --passthru -n baz a; t -m1 -A1 -i foo a; t -x foo a b; t -q foo a; t foo none b; t -l0 foo a | od -c
t -c --include-zero baz a b; t -p --color never foo a b; t --color ansi -n foo a b | cat -v; t --heading -A1 -i foo a b; t -e baz -e qux a; t -F -w 'bar' a
### replacing
echo 'John Smith, Ann Lee' > f
rg '(\w+) (?P<last>\w+)' -r '$last $1' f; rg -o '(\w+) \w+' -r '${1}_$$ $1x $9' f; rg 'x*' -r - f; rg -P '(?<=n )\w' -o f; rg '(?<=n)' f; echo $?; rg '(' f; echo $?
### several lines
printf '%s\n' one two three four five > f
rg -Un 'ne\ntw' f; rg -Uo 'e\s+f\w' f; rg -Uc 'e\n' f; rg -U -n -A1 '(?s)two.*?ee' f; rg -U 'r\nf' -r X f; rg -Uv 'one\ntwo' f; rg 'a\nb' f; echo $?; rg -U --multiline-dotall -l 'one.*five' f
### json
printf 'a é b\nc\nb' > f; rg --json -C1 b f | sed -E 's/"elapsed(_total)?":\{[^}]*\},?//g'
### binary files
mkdir d; printf 'a\0b\n' > d/z; echo a > d/t; rg a d; rg a d/z; rg -c a d/z; rg -a -c a d | sort; rg -l --binary a d | sort
### standard input
echo hi | rg hi; echo hi | rg -H hi; echo hi | rg -n h -; echo hi > f; true | rg hi; echo $?
### a file behind /dev/stdin
echo hi > f; rg hi /dev/stdin < f; grep hi /dev/stdin f < f
### words with combining marks
printf 'e\xcc\x81a b\nकमी किताब\nकम नहीं\nสวัสดี ดี\nكَتَبَ\n' > f; rg -o '\w+' f; rg -nw कम f; rg -nwF 'ด' f; rg -n '\ba\b' f; rg -o '[^\w\s]|\W\B' f
grep -o '\w\+' f; grep -oE '[[:alpha:]]+' f; grep -nw कम f; grep -n '\<a\>' f; sed 's/\b/|/g' f; awk '{ print gsub(/\<\w/, "") }' f
### file types with several spellings
touch a.c a.h.in b.cxx b.hpp.in config.ru GNUmakefile.am makefile LICENSE-MIT LICENSED gpl.txt MIT-2 .bashrc zshenv .zlogin bash_profile a.F77 a.xhtml
for type in c cpp ruby make license sh zsh fortran xml; do echo $type $(rg --files --hidden -t $type -g '!script' | sort); done
