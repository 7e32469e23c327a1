### output options
echo '{"b":[1,{}],"a":"é","c":[]} "s"' > f
for o in '' -c -r -j -ac -ar -Sc --tab '--indent 1' '--indent 0' -C -Cc '--raw-output0' '--stream -c' '-c --tab'; do jq $o . f | od -An -c | tr -d ' \n'; echo; done
### inputs
printf '1 2\n3\n' > a; printf 'x\n\ny' > b; echo '[4]' > c
jq -sc . a c; jq -R . b; jq -Rs . b; jq -nc '[inputs]' a c; jq -c '[., input]' a 2>&1; jq -nR '[inputs] | length' < b; jq -c '[input_filename, input_line_number]' a c
jq . missing c 2>&1; echo $?; jq -s length < /dev/null; jq . < /dev/null; printf '\xef\xbb\xbf{"a":\r\n1}\r\n' | jq .a; printf '"\xff"' | jq .; jq -n input < /dev/null 2>&1
### arguments
echo '1 2' > f; echo '.a # comment' > prog; echo 'def twice: . * 2;' > m.jq
jq -nc --arg a 1 --argjson b '{"x":1}' --slurpfile c f --rawfile d f '[$a, $b, $c, $d, $ARGS.named.a]'; jq -nc '$ARGS.positional' --args a b; jq -nc '$ARGS.positional' --jsonargs 1 '[]'
echo '{"a":1}' | jq -f prog; X=1 jq -n 'env.X, $ENV.X'; jq -n --argjson a '{' .; echo $?; jq -n -L . 'import "m" as m; include "m"; 1 | m::twice | twice'; jq -n '-1 + 3'; jq --nope; echo $?
### statuses
for p in true null false empty 'error("x")' '1 +' nope halt '"bye\n" | halt_error' '{} | halt_error(3)'; do jq -ne "$p" 2>&1 | head -1 | cut -c-40; jq -ne "$p" &> /dev/null; echo $?; done
echo '1 {} 2' | jq '. + 1' 2>&1; echo $?; echo '1 {}' | jq '. + 1' 2>&1; echo $?; jq -nc '1 | debug, stderr, debug("m")' 2>&1
### bad JSON
for t in '{a:1}' '[1,]' '{"a":1,}' '[1 2]' '{"a" 1}' '"abc' '[1' ']' 'tru' 'hello world' '1 }' '{"a":}' '{1:2}' '"\q"' "'a'" '<html>' '1a' '[1]x' ',' '{"a"}'; do
  echo "$t" | jq -c . 2>&1; echo $?
done
### streams
yes '{"a":1}' | jq .a | head -2; seq 50000 | jq -s add; seq 30000 | jq -s 'map({n: .})' | jq 'length'; seq 30000 | jq '{n: .}' | jq -n 'reduce inputs.n as $n (0; . + $n)'
{ echo '[1,'; sleep .05; echo '2] 3'; } | jq -c .; { seq 40000; echo '{}'; } | jq '-.' 2>&1 > /dev/null
