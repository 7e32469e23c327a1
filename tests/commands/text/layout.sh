### expand and unexpand
printf '\ta\tb  c\n        x       y \tz\n  \t w\n1234567 8\n1234567  9\n' > f
for o in '' -t4 -i '-t 3,9' '-t 2,+5' '-t 2,/5' -4 '-t 0' '-t 5,2'; do expand $o f 2>&1; done
for o in '' -a -t4 '-t 3,9' '--first-only -t2' -4; do unexpand $o f | tr '\t ' '>.'; done
### fold
printf 'the quick brown fox\ta\tb jumps\n\nabcdefghij' > f
for o in -w5 -sw7 -bw9 -w9 -sw12 -10 -w0; do fold $o f 2>&1; echo '|'; done
### fmt
cat > f <<'END'
It was late in the day when the build broke.  Nobody knew why (the logs were empty), and Dr. Smith had gone home.
We tried again, and again; then we read the code.

  An indented paragraph, which goes on for
  long enough to need two or three lines of output.
    A deeper line follows it.
# a comment that is long enough to be wrapped at a narrow width
# and    goes on
	tabbed text that is also long enough to be wrapped somewhere
END
for o in '' -w30 -40 '-s -w25' '-u -w50' '-c -w40' '-t -w40' '-p# -w20' '-g30' '-w1'; do fmt $o f; echo ==; done
### nl
printf 'a\n\n\nb\n\\:\\:\\:\nh\n\\:\\:\nc\n\\:\nf' > f
for o in '' -ba '-ba -l2' '-nrz -w3 -s:' '-nln -v-1 -i5' '-ha -fa -p' '-bp^[bc]' -bx; do nl $o f 2>&1; done
### rev
printf 'abc\n\néa' | rev
### pagers
echo a > f; less f; echo b | less -R; echo c | more
