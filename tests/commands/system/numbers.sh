### seq
for a in 3 '2 -1 0' '-w 8 11' '-w -1 1' '0 .1 .3' '1 2.5' '-w .5 .5 1.5' '-s, 1e1 12' '-f %05.1f 2' '-f a%gb%% 2' '3 1' '0x9 0xb' '-w 01 2' '1.50 2'; do seq $a; done
seq 995 3005 | cksum; seq -s '' -1200 1200 | cksum; seq 1 inf | head -n 2; seq 99999999999999999999 100000000000000000000
### seq errors
exec 2>&1; seq; seq x; seq 1 0 2; seq -f %d 1; seq -f x 1; seq -f %g%g 1
### expr
e() { expr "$@" 2>&1; echo "[$?]"; }
e 1 + 2 \* 3; e -7 / 2; e -7 % 2; e 10 \< 9; e a10 \< a9; e '' \| 0; e 1 \| 1 / 0; e 0 \& 1; e \( 1 + 2 \) \* 3; e a + 1; e 1 / 0
e abc : 'a\(.\)'; e abc : 'x'; e héllo : '.*'; e length héllo; e substr hello 2 3; e index hello ol; e + length; e 1 +; e 1 2; e \( 1; e 00
### factor
factor 0 1 12 97 1000000007 18446744073709551615 1000000016000000063; echo '6 8' | factor; factor x 2>/dev/null
### bc arithmetic
bc <<'END'
1/3; scale=4; 1/3; -1/3; 1.50*2.25; 7%3; 2^-2; 1.1^3; sqrt(2); sqrt(16); 0.000; -2^2; 2^3^2
scale=0; 7.5%2; 2^300; length(123.450); scale(1.20); length(.001); 3>2; !0; 1&&0; 0||2; x=5; x++; ++x; x+=2; x; last; (y=2); .5+.50
obase=16; 255.5; obase=2; 10; obase=100; 12345; obase=10; ibase=16; FF; A.8; ibase=A; 10
END
### bc programs
bc <<'END'
define f(n) {
  if (n < 2) return (1)
  return n * f(n - 1)
}
define sum(a[], n) { auto i, s; for (i = 0; i < n; i++) s += a[i]; return s; }
define void say(n) { print "n=", n, "\n"; }
f(25); length(f(400)); a[0] = 1; a[1] = 2; sum(a[], 2); say(3)
while (1) { if (++k == 2) continue; if (k > 3) break else k; } /* a
comment */ "text
"
1/0
1 +* 2
5 # another
quit
6
END
### bc library
bc -l <<< '4*a(1); e(1); e(-2.5); l(2); l(.001); s(1); c(100); s(0); c(0); l(1); j(1,2); e(20); scale=50; a(.5); l(10)'
