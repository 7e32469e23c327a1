### context, separators and limits
printf '%s\n' a b c d e f g h i j k l > f; cp f g
grep -n -A1 -B2 '[cej]' f; grep -C1 '[al]' f g; grep -A0 '[ac]' f; grep -m1 -A2 '[ab]' f; grep -2 -v '[b-l]' f
grep --group-separator=XX -A1 '[ae]' f; grep --no-group-separator -B1 '[ce]' f; grep -o -A1 '[ae]' f; grep -c -m2 . f g
### context across blocks
seq 100000 > f; grep -n -B3 -A3 '^\(23696\|23698\|45541\|99999\)$' f; grep -B30000 '^60000$' f | sed -n '1p;$p'; cat f | grep -nb 77777
### names, counts and lists
echo a > x; echo b > y; mkdir d
grep -c a x y; grep -l a x y; grep -L a x y; echo $?; grep -lZ a x | od -c; grep -HZ a x | od -c; grep -h a x y
grep a d x 2>&1; echo $?; grep -c a d 2>&1; grep -s a none x; echo $?; grep -q a none x 2>&1; echo $?; grep -d skip a d; echo $?
echo a | grep --label=in -H a; echo a | grep -T -n -H a x; grep -Tb a x
### words and whole lines
printf '%s\n' 'foo bar' foobar 'foo_ foo' 'é foo' éfoo '' ' ' 'a-b' > f
grep -w foo f; grep -ow 'foo[a-z]*' f; grep -x foobar f; grep -cx '' f; grep -cw '' f; grep -Fw -e a -e bar f; grep -xE 'a-b|foo' f; grep -w -- -b f
### several patterns
printf '%s\n' abc abd xyz aa > f; printf 'ab\nabc\n' > p; : > empty
grep -of p f; grep -f empty f; echo $?; grep -vf empty f; grep -e '\(x\)y' -e '\(a\)\1' f; grep "$(printf 'x\nd')" f; grep -Fio -e AB -e ABC f; grep -cv '' f; grep -c -f empty f
### leftmost-longest
echo 'abcd foobar 12.5' | grep -oE 'a|ab|abc|foo|foob(ar)?|[0-9]+|[0-9]+\.[0-9]+'
echo xabcabc | grep -oE '(a|ab)(c|bcabc)?'; echo aaa | grep -o 'a*'; echo 'a.b' | grep -o '\.*'
### odd operators
for p in '*a' 'a**' '{1}a' 'a{' 'a{1' 'a{,2}' 'a{2,1}' '(*a)' 'a|*b' '^*a' '()' 'a)' '(a' '[a' '[]' '[b-a]' '[[:foo:]]' '[:alpha:]' 'a\' '\1' 'a{99999}' '+' '(|a)b' 'a{}' '$a' '[a-c-e]' '[[.a.]-c]' '[[=a=]]' '[\]' '{'; do
  printf '%s ' "$p"; echo '*aa{1}b) a{ \ a{}' | grep -oE -e "$p" 2>/dev/null | tr '\n' ' '; echo "${PIPESTATUS[1]}"
done
for p in '*a' '\(*a\)' '^*a' 'a\{1' 'a\{1,2\}\{2\}' '\{1\}a' 'a\|*a' 'a^' '$a' 'a\)' '\(^*\)' 'a\+' '\+' 'b)\?' 'a\{,\}' '\(a\)\{2\}\1' '\<*a' '\(a$\)' 'a\{x\}' '\(a\1\)'; do
  printf '%s ' "$p"; echo '*aaa{1}a b) a^ $a +a' | grep -o -e "$p" 2>/dev/null | tr '\n' ' '; echo "${PIPESTATUS[1]}"
done
### error messages
grep -E '(' 2>&1; grep '[' 2>&1; grep '[a' 2>&1; grep 'a\{1' 2>&1; grep -A x a 2>&1; grep -m x a 2>&1; grep -E -F a 2>&1; grep 2>&1; echo $?
echo a > f; grep a f 2>&1 >> f; echo $?
### unicode
printf '%s\n' 'Éa ß 日本' 'straße' > f
grep -o '[[:upper:]]' f; grep -oi 'éA' f; grep -o '[[:alpha:]]\+' f; grep -ob 本 f; grep -c '^.\{7\}$' f; grep -o '\w*\>' f; LC_ALL=C grep -c '^.\{7\}$' f; LC_ALL=C grep -nP '[\x80-\xff]' f
### binary files
printf 'a\0b\nab\n' > z; printf 'a\377\nab\n' > i
grep a z 2>&1; grep -c a z; grep -a b z | od -c; grep -I a z; echo $?; grep a i 2>&1; grep -o a i; grep -c 'a.' i; grep -l a z; grep -z b z | od -c; grep -aoP 'a\d?' i
printf 'one\ntwo\n' | grep -Pzo 'e\nt' | od -c; printf 'one\ntwo\n' | grep -zc '^two'
### perl syntax
echo 'id=42 name="Ann" xx foo.bar <b>x</b>' > f
grep -oP 'id=\K\d+' f; grep -oP '(?<=")\w+(?=")' f; grep -oP '<.+?>' f; grep -oP '(?i)ANN' f; grep -oP '(\w)\1' f; grep -oP '\Qo.b\E' f
grep -oP '(?<q>").*?\k<q>' f; grep -oP '\p{Lu}\w++' f; grep -oP '(?<=id=|name=)\S+' f; grep -oP '\b(?!foo)[a-z]{3}\b' f; grep -P '(' f; echo $?; grep -oP '[\w-]+\.[^\s]+' f; grep -oP '\w\K\w' f | head -3
### recursion and filters
mkdir -p d/s d/.h; for f in d/a.c d/b.h d/s/c.c d/.h/e.c; do echo x > $f; done; ln -s a.c d/l.c
grep -r x d | sort; grep -Rl x d/ | sort; (cd d; grep -rl x | sort; grep -rl x . --exclude-dir=s --exclude-dir='.?*' | sort)
grep -r --include='*.c' --exclude='a*' x d | sort; grep -r x d/a.c; grep --exclude='*.h' x d/a.c d/b.h; grep -rh x d/s
### colour
echo 'a b a' > f; grep --color=always -Hn a f | cat -v; grep --color=always -o a f | cat -v; GREP_COLORS='mt=4:ne' grep --color=always b f | cat -v; grep --color b f
### reading stops where the match is
seq 5 > f; { grep -m1 2; cat; } < f; yes | grep -m2 y; printf 'a' | grep a
