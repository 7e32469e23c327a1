### numbers and strings
awk 'BEGIN { print 1e6, 1e30, 0.1 + 0.2, 1/3, -7 % 3, 2^3^2, -2^2, int(-3.7), "3x" + 1, 011, 0x1F, 1e3 "", !"", !"0", 1 - -1, 2**-1, -log(0), 1 " " -1
  print x + 0, x "", (x == 0), (x == ""), length(x), "10" < "9", 10 < 9, "1_0" + 0, "nan" + 0, " +5e1 " + 0; CONVFMT = "%.2f"; OFMT = "%.3f"; y = 1/3; print y, y "", 17 "" }'
echo '10 9 abc 1e1 0.0 +5 .' | awk '{ print ($1 > $2), ($1 > $3), ($1 == $4), !$5, ($6 == 5), ($7 == 0), ($9 == 0), ($9 == ""); a = $1; b = $2 ""; print (a > $2), (a > b), (substr($1, 1) < 9), ($1 "" < 9) }'
### fields
echo 'a b  c' | awk '{ $2 = ""; print; print NF; $5 = "e"; print; NF = 2; print $0 "|"; OFS = "-"; $1 = $1; print; $0 = "x y z"; print $NF, $(NF-1), $(NF+1); $3 = 10; $2 = "10"; print ($3 < 9), ($2 < 9); $1++; print }'
printf 'a:b::\n\n' | awk -F: '{ print NF }'; echo 'a1b22c' | awk -F'[0-9]+' '{ print $3 }'; echo 'a|b.c' | awk -F'|' '{ print $2 }'; echo abc | awk -v FS= '{ print $2 }'; printf 'a b\tc\n' | awk -F'\t' '{ print $2 }'
printf 'a\rb c\302\240d\r\n' | awk '{ print NF, length($2) }'; printf 'a:b c\nd:e f\n' | awk '{ FS = ":"; print $1 }'; echo 'a,"b,c",,d' | awk -v FPAT='[^,]*|"[^"]*"' '{ print NF, $2, $4 }'; echo abcdefg | awk -v FIELDWIDTHS='2 1:2 *' '{ print $1, $2, $3 }'
### records
printf '\n\na b\nc\n\n\nd\n' | awk -v RS= '{ print NR, NF, length(RT) }'; printf 'a1b22c' | awk -v RS='[0-9]+' '{ print $0, RT }'; printf 'a;b;' | awk 'BEGIN { RS = ";" } END { print NR, $0 }'
printf 'a\nb;c\nd' | awk '{ RS = ";"; print "<" $0 ">" }'; printf 'a:b\nc\n' | awk -v RS= -F: '{ print NF }'; seq 100000 | awk -v RS='00+\n' 'END { print NR }'; printf 'a\r\nb\r\n' | awk -v RS='\r\n' '{ print length() }'
### getline
seq 6 > f; awk 'NR == 1 { getline; print; getline x; print x, $0, NR; while ((getline y < "f") > 0) n++; print n, close("f"), (getline z < "none"), ERRNO
  "echo a b" | getline; print $2, NR; "echo c; exit 3" | getline w; print w, close("echo c; exit 3"), close("never"); "echo 5" | getline a[1]; print a[1] + 1 } END { print NR, getline }' f
awk 'BEGIN { while ("seq 3" | getline > 0) s = s $0; print s; cmd = "echo"; cmd " hi" | getline v; print v; getline l < "-"; print l }' < f
### output
seq 4 | awk '{ print > ($1 % 2 ? "odd" : "even"); print | "sort -r" } END { print "done"; close("odd"); print "x" >> "odd"; printf "e\n" > "/dev/stderr" }' 2>/dev/null; cat odd even
awk 'BEGIN { print "a"; print system("echo b; exit 2"); ENVIRON["V"] = "v"; system("echo $V"); print(1, 2); print(1)(2); print 1,
  2 > "/dev/stdout" }'; awk 'BEGIN { while (1) print "y" }' | head -1
### printf
awk 'BEGIN { printf "%5d|%-5s|%05.1f|%x|%o|%e|%G|%c%c%c|%%|%*d|%.2s|%+d|%5.3d|%#x|%i|%u\n", 3.9, "é", 2.55, 255, 8, 1234.5, 1e-10, 65, "bc", 233, 4, 7, "abc", 1, 5, 255, "12z", -1
  printf "%d %s %f %5d %s\n", 2^63, 0.1 + 0.2, -log(0), log(0), "info"; printf "%s %s\n", 1 }' 2>/dev/null; echo $?
### string functions
awk 'BEGIN { s = "héllo world"; print length(s), substr(s, 2, 3), substr(s, 0, 2), substr(s, 7), substr(s, 1.5, 2.7), index(s, "l"), toupper(s), match(s, /l+/), RSTART, RLENGTH, match(s, "z"), RLENGTH
  t = s; print gsub(/o/, "[&\\&]", t), t; t = "abc"; gsub(/x*/, "-", t); print t; t = "a.b"; sub(".", "\\\\&", t); print t; t = "  x  "; gsub(/^ +| +$/, "", t); print "<" t ">"
  print gensub(/(\w+) (\w+)/, "\\2 \\1", 1, s), gensub(/l/, "L", "g", s), gensub(/l/, "<&>", 2, s); match(s, /(l+)(x)?o/, m); print m[0], m[1], m[1, "start"], (2 in m)
  print split("a:b:c", p, ":"), p[3], split(" a  b ", p), p[1], split("", p), length(p), split("a1b22c", p, /[0-9]+/, q), q[2], split("abc", p, ""), patsplit("a1b22", p, /[0-9]+/, q), p[2], q[1]
  print strtonum("0x1f"), and(12, 10), or(1, 2, 4), xor(3, 1), lshift(1, 4), compl(0), "a/b" ~ /a\/b/, "a+b" ~ "a\\+b", "ab" ~ /\yab\y/, "]" ~ /[\]]/ }'
### the order of keys
echo 'the quick brown fox jumps over the lazy dog é' | awk '{ for (i = 1; i <= NF; i++) n[$i]++; for (k in n) printf "%s ", k; print "" }'
awk 'BEGIN { for (i = 0; i < 500; i++) a["k" i]; for (k in a) s = s k; print s; b[5]; b[3]; b["x"]; b[-1]; b[100]; for (k in b) printf "%s ", k; for (i = -1; i > -60; i -= 1) c[i]; for (k in c) printf "%s ", k }' | md5sum
awk 'BEGIN { b[500]; b[200]; b[404]; b["x"]; b[-1]; b[1.5]; for (k in b) printf "%s ", k; print ""; for (i = -1; i > -20; i--) c[i]; for (k in c) printf "%s ", k }'
### integer keys compare as numbers
awk 'BEGIN { a[3]; a[20]; for (k in a) print (k < 10); b["x"]; b[3]; for (k in b) print (k < 10); PROCINFO["sorted_in"] = "@ind_num_desc"; for (k in a) print (k < 10) }'
### sorting
awk 'function by_length(i, a, j, b) { return length(a) - length(b) } BEGIN { split("pear 10 fig 9 apples", v); n = asort(v, w); for (i = 1; i <= n; i++) printf "%s ", w[i]
  a["b"] = 1; a["a"] = 3; a["c"] = 2; asorti(a, k); print k[1] k[3]; PROCINFO["sorted_in"] = "@val_num_desc"; for (i in a) printf "%s ", i; PROCINFO["sorted_in"] = "@ind_str_desc"; for (i in a) printf "%s ", i
  asort(v, w, "by_length"); print w[1], w[5] }'
### arrays and functions
awk 'function fill(a, n,  i) { for (i = 1; i <= n; i++) a[i] = i * i } function walk(x, p,  k) { if (isarray(x)) for (k in x) walk(x[k], p "/" k); else print p, x }
  function depth(n) { return n ? depth(n - 1) + 1 : 0 } function pass(a) { fill(a, 2) } function none() {} function size(a) { return length(a) }
  BEGIN { pass(sq); print sq[2], size(sq), size("abc"); t[1][2] = "x"; t[1][3][4] = 5; fill(t[2], 1); walk(t); print length(t[1]), (2 in t[1]); m[1, 2] = 3; for (k in m) { split(k, p, SUBSEP); print p[2], ((1, 2) in m) }
  delete m[1, 2]; delete sq; print length(m), length(sq), depth(3000), "<" none() ">", typeof(t), typeof(1), typeof("a"), typeof(p[1]); c["x"]["y"]++; c["x"]["y"] += 2; print c["x"]["y"] }'
### control flow
seq 8 | awk 'function skip() { next } $1 == 2 { skip() } /3/, /5/ { for (;;) next } NR == 8 { exit 3 } { print } END { print "end" }'; echo $?
awk 'BEGIN { for (i = 0; i < 6; i++) { switch (i) { case 0: continue; case 1: case "2": printf "low "; break; case /[34]/: printf "mid "; default: printf "any " } print i }
  do { if (++j == 2) continue; print j } while (j < 2); if (0) print "a"; else if (1) print "b"
  else print "c"; s = "x"; s = s s 1; s = s (s = "y"); print s }'
### operands
printf 'a\nb\n' > x; echo c > y; awk '{ print FILENAME, FNR, NR, v }' v=1 x v='\t2' y; awk 'FNR == 1 { print; nextfile }' x y; awk 'BEGINFILE { print "<" FILENAME } ENDFILE { print FNR ">" }' x y
awk 'BEGIN { print ARGC, ARGV[2]; ARGV[1] = "y"; delete ARGV[2] } 1' x -z; awk -v n=010 'BEGIN { print n + 1, (n == 10) }'; echo '{ print $1 }' > p; awk -f p -e 'END { print NR }' x; awk 'NR == FNR { s[$0]; next } !($0 in s)' x y; awk 1 none 2>&1; echo $?
### in place
seq 2 > a; seq 3 4 > b; awk -i inplace 'BEGIN { print "start" } { print $1 * 2 } END { print "end" }' a b; cat a b
### ignoring case, time and chance
echo 'Foo' | awk 'BEGIN { IGNORECASE = 1 } /foo/ { print ($1 == "FOO"), index($1, "O"), gsub(/O/, "x") }'
awk 'BEGIN { t = mktime("2024 02 30 12 00 00"); print t, strftime("%F %T %a", t), mktime("x"), strftime("%H", 0, 1); print rand(), rand(); srand(42); print rand(), srand() }'
### errors
for p in 'BEGIN { x = 1 +* 2 }' 'BEGIN { f() }' 'BEGIN { print 1; print 1 / x }' 'BEGIN { x = 1; x[1] = 2 }' 'BEGIN { a[1]; print a }' '/(/' 'BEGIN { print "a" ~ "(" }' 'BEGIN {' 'BEGIN { print $(-1) }' 'BEGIN { next }' 'BEGIN { break }' 'BEGIN { print "a }' 'BEGIN { print > "/no/f" }' 'BEGIN { substr(1) }'; do awk "$p" 2>/dev/null < /dev/null; echo $?; done
echo a | awk '{
print 1 / 0.0e0x }' 2>/dev/null; echo a | awk '{
print 1 / $1 }' 2>&1; awk 'BEGIN{x=1 +* 2}' 2>&1
### invalid bytes pass through
printf 'a\377 b\n' | awk '{ print $2, $1, length($1) }' 2>/dev/null | od -An -c; awk 'BEGIN { printf "\303\251\377\n" }' | od -An -c
### the text of a match, and the elements of a split
printf 'ab12c\nnone\n' | awk '{ print "[" substr($0, RSTART, RLENGTH) "]"; match($0, /[0-9]+/); print substr($0, RSTART, RLENGTH) "|" }'
echo ab12c | awk '{ match($0, /[0-9]+/); RLENGTH++; print substr($0, RSTART, RLENGTH), gsub(/1/, "11"), gsub(/11/, ""), $0 }'
echo 10,9 | awk '{ split($0, p, ","); print (p[1] < p[2]), (p[3] == 0); p[1] = "10"; print (p[1] < p[2]); sub(/9/, "8", p[2]); print (p[2] < 10) }'
### coprocesses
awk 'BEGIN { c = "sort -r; exit 3"; print "a" |& c; printf "b\n" |& c; print close(c, "to"); while ((c |& getline line) > 0) print line; print close(c), close(c) }'
awk 'BEGIN { c = "while read n; do echo $((n * 2)); done"; for (n = 1; n < 99;) { print n |& c; c |& getline n }; print n; "echo x y" |& getline; print $2 }'
awk 'BEGIN { c = "cat > f"; print "kept" |& c; close(c); system("cat f"); c = "cat"; print |& c; close(c, "to"); print |& c }' 2>/dev/null; echo $?
### numbered arguments and typed patterns
awk 'BEGIN { printf "%2$s %1$-5s|%3$05.1f %1$s %% 5$ %%1$s\n", "a", "b", 2.5; printf "$%d\n", 3; r = @/a+/; print typeof(r), typeof(r ""), "caat" ~ r, r, r == "a+", length(r) }'
awk 'BEGIN { printf "%2$s %s\n", 1, 2 }' 2>/dev/null; echo $?; awk 'BEGIN { printf "%2$s\n", 1 }' 2>/dev/null; echo $?
