### orderings
printf '%s\n' 10 9 -3 +4 ' 5' 1.5 .5 -.5 - '' abc 1e2 0x1f 2K 1M -1G 3k 0 -0 007 inf Feb 'jan x' B a_b '~' 1,000 > f
for o in '' -n -nr -g -h -M -f -d -i -V -b -nu -ns -fu -hr -nsr; do sort $o f | paste -sd'|'; done
### numbers too long for a float
printf '%s\n' 10000000000000000002 10000000000000000001 0.1 0.10000000000000000000 0.1000000000000000000001 5 | sort -nu
### versions
printf '%s\n' a-1.10.tar.gz a-1.9.tar.gz a-1.9~rc1 a-1.9 .b .. . a01 a1 a001b a a0 1.2.3 1.2-3 v2.x .a.b a.b.c a~ | sort -V
### keys
printf '%s\n' 'b  2 x' 'a 10 y' ' c 2 a' 'a 1' 'ab   03 Z' '' 'a 10 b' > f
for o in -k2 -k2,2 -k2n '-k2,2nr -k1' -k2b,2 -k1.2 -k2.2,2.3 -k2.2b,2.2b -k3,2 '-r -k2,2n' '-u -k1,1' '-f -k3' '-b -k2.1,2.1' '-s -k9' -k30,40; do
  sort $o f | paste -sd'|'
done
### separators
printf '%s\n' b,2,x a,10 ,,c a,1,z nothing > f
for o in -k2,2n -k3 -k2,3 '-k1,1 -k2nr' -k1.2,2.1 '-u -k1,1r' -k2,2; do sort -t, $o f | paste -sd'|'; done
printf 'b\n1\0a\n2\0' | sort -z -k2n | od -c
### check and merge
printf 'a\nc\nb\n' > f; printf 'b\nb\nd\n' > g
sort -c f 2>&1; echo $?; sort -C f; echo $?; sort -c g; echo $?; sort -cu g 2>&1; sort -cr g 2>&1; sort -m f g; sort -mu g g
sort -o f f g; cat f; printf 'f\0g\0' | sort -u --files0-from=-
### errors
for o in -k0 -k1.0 -kx -k1z '-t ab' -nh missing --sort=q; do sort $o 2>&1 < /dev/null | head -1; done; sort missing; echo $?
### random order keeps equal lines together
printf '%s\n' a b a c b a | sort -R | uniq -c | sort
### many lines
seq 200000 | rev | sort -n | md5sum; seq 200000 | sort -r | md5sum
### uniq
printf '%s\n' a a B b 'x 1' 'y 1' c c c d > f
for o in '' -c -d -u -D -i -ic -dc -du -f1 -s1 -w0 -Du --group --group=both --all-repeated=separate --all-repeated=prepend; do
  uniq $o f | paste -sd'|'
done
uniq f out; wc -l out; printf 'a\na' | uniq -c; uniq -c < /dev/null; uniq -cD f 2>&1; printf '\n\n' | uniq -c
### uniq across blocks
{ yes a | head -200000; echo b; } | uniq -c
### shuf
seq 9 | shuf | sort | paste -s; shuf -i 1-1000000000000 -n 3 | wc -l; shuf -rn 3 -e x; shuf -i 5-4; shuf -i 3-1 2>&1
seq 1000 > r; shuf --random-source=r -i 1-12 | paste -s; shuf --random-source=r -n 4 r; shuf --random-source=r -rn 4 -e a b c
### tsort
echo a b c d b c e e f a | tsort; echo a b b c c a d a | tsort 2>&1; echo $?; echo a | tsort 2>&1
### the old spelling of keys
printf 'b 10 xb\na 9 xa\nb 2 ya\n' > f; sort +0 -1 +1nr f; sort +2.1 -2.2 +0r f
