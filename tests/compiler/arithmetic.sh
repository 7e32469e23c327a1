### operators and precedence
echo $((1+2*3)) $((-2**2)) $((2**3**2)) $((7/-2)) $((-7%3)) $((1<<2+1)) $((5&3|8^1)) $((!0+~0)) $((1<2==1)) $((0?1:2?3:4)) $((1,2)) $[3*3] $(( ))
### 64-bit wrapping
m=9223372036854775807; for i in 1; do echo $((m+1)) $((m*m)) $((2**64)) $((1<<63)) $((-m-1)) $(((-m-1)/-1)) $((m+1<0)) $((99999999999999999999)) $((1<<64)) $((-1>>70)); done
### bases
echo $((010)) $((0x1F)) $((2#101)) $((36#Z)) $((64#@_)) $((10#09)); for e in 09 2#2 1#1 65#1 0xg 1a 10#; do (echo $(($e))); done; echo done
### assignments
for n in 1 2; do x=5; echo $((x++ + ++x)) $((x-=2, x*=3)) $((x%=4)) $((x<<=2)) $((y=z=2)) $((x--)) $x $((- -x)) $((1++2)) $((0&&x++)) $x; done
a=(1 2); i=0; ((a[i++]+=10, a[i]++, a[5]=7)); echo ${a[@]} $i
### values are expressions
a='b+1'; b=2; s=' 3 '; e=; t='1+2'; echo $((a*2)) $(($t*2)) $((s)) $((e)) $((u)) $(("$b"+1)); op=-; echo $((5 $op 2)) $((b$b)) $((${b}0))
x='arr[$(echo 1)]'; arr=(5 6); echo $((x)); r=r; echo $((r))
echo $?
### errors
((1/0)); echo $?; let 'x=1+'; echo $?; ((1 2)); echo $?; ((2**-1)); echo $?; ((1=2)); echo $?; echo $((1.5)); echo skipped
echo $?; for ((i=0; i<1/0; i++)); do :; done; echo $?
### loops
for ((i=0, j=5; i<j; i++, j--)) { ((i == 1)) && continue; echo $i $j; }; for ((;;)); do break; done; echo $? $i
### long and deep expressions
e=1; for i in {1..300}; do e+="+$i*2-1"; done; echo $(($e)); d=1; for i in {1..60}; do d="-(1+$d)"; done; echo $(($d))
