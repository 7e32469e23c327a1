### head counts
printf 'a\nb\nc\nd' > f
for o in -2 -n0 '-n -1' '-n -9' '-n +2' -c3 '-c -2' -3c '-n 1k' -1v '-n x' '-n -0'; do head $o f 2>&1; echo "|$?"; done
### head leaves the rest of a file for the next reader
printf '1\n2\n3\n4\n' > f; { head -1; head -n -2; echo -; cat; } < f
### head headers and errors
echo a > f; mkdir d; echo in | head f - missing f 2>&1; echo $?; head -q f f; head d 2>&1; printf 'a\0b\0' | head -zn1 | od -c
### tail counts
printf 'a\nb\nc\nd' > f
for o in -2 -n0 '-n -1' -n9 '-n +2' '-n +0' +3 -c3 '-c +3' -3c '-n x' -c0; do tail $o f 2>&1; echo "|$?"; done
tail -1 f f 2>&1; tail -n1 f f; printf '\n\n\n' | tail -2 | wc -l
### ends of long input
seq 100000 > f; tail -2 f; tail -n 40000 f | head -1; cat f | tail -n 99999 | head -1; head -n -99998 f; tail -c 9 f
cat f | head -c -588880; tail -n +99999 f; head -n 70000 f | tail -1
### tail follows until the writer ends
echo a > f; (sleep .1; echo b >> f) & tail -s .05 -f --pid $! f
### tail -f ends with its reader
echo a > f; tail -f f | head -1
### tac
printf 'a\nb\nc' | tac; printf 'a,b,c,' | tac -s,; echo; printf ',a,b' | tac -bs,; echo; printf 'a1b22c3' | tac -rs '[0-9]+'
printf 'xaaay' | tac -s aa; echo abc | tac -r -s '.\|x'
