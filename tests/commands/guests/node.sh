### print
node -p '1 + 1'; node -p '({a: [1, {b: new Map([[1, "x"]])}], s: new Set([null]), d: new Date(0), f() {}})'; node -pe '"é"'
### formatting
node -e 'class P { x = 1n }; console.log("%s=%d", "a", 5, new P(), [-0, undefined], /x/g, Buffer.from("hi"), Array(30).fill(7)); console.table([{a: 1, b: "x"}])'
### json
echo '{"a": [1, 2], "é": "😀"}' > p.json; node -e 'const p = require("./p.json"); p.a.push(3); fs.writeFileSync("p.json", JSON.stringify(p, null, 1))'; cat p.json
### csv from standard input
printf 'a,1\nb,2\n' | node -e 'console.log(Object.fromEntries(require("fs").readFileSync(0, "utf8").trim().split("\n").map(l => l.split(","))))'
### in the middle of a pipe
seq 5000 | node -e 'require("readline").createInterface({input: process.stdin}).on("line", l => console.log(l * 2)).on("close", () => console.log("end"))' | tail -2
### stdin events
echo '[1]' | node -e 'let s = ""; process.stdin.on("data", d => s += d).on("end", () => console.log(JSON.parse(s)))'
### streams
echo abc > f; node -e 'fs.createReadStream("f").pipe(new stream.Transform({transform: (c, _, done) => done(null, String(c).toUpperCase())})).pipe(process.stdout)'
### regular expressions
node -p '[..."a1 b22".matchAll(/(?<l>\p{L})(\d+)/gu)].map(m => m.groups.l + m[2].length).join()'
### walking and rewriting
mkdir -p a/b; echo foo > a/b/x; node -e 'const walk = d => fs.readdirSync(d, {withFileTypes: true}).flatMap(e => e.isDirectory() ? walk(path.join(d, e.name)) : path.join(d, e.name))
for (const f of walk("a")) fs.appendFileSync(f, f + fs.statSync(f).size); fs.cpSync("a", "c/d", {recursive: true}); fs.rmSync("a", {recursive: true})'; cat c/d/b/x; ls
### errors from files
node -e 'try { fs.readFileSync("no") } catch (e) { console.log(e.code, e.message) }; fs.mkdir(".", e => console.log(e.message))'
### statuses
for code in 'process.exit(3)' 'process.exitCode = 4' 'throw new Error("x")' 'let let' 'require("no")' 'setTimeout(() => x)' '(function f() { f() })()'; do node -e "$code"; echo $?; done
### unhandled rejections
for code in 'async function f() { await 1; throw 1 }; f()' '[1].forEach(async x => y)' 'Promise.reject(1)' 'fs.promises.stat("no").then(() => {})' 'new (class { async m() { z } })().m()'; do node -e "$code"; echo $?; done
### handled rejections
node -e 'const f = async a => async b => { throw a + b }; (async () => { try { await (await f(1))(2) } catch (e) { console.log(e) }
console.log(await Promise.allSettled([Promise.reject(4)]), await Promise.reject(5).finally(() => {}).catch(e => e)) })()'
### the order of events
node -e 'setTimeout(() => console.log(4), 20); const t = setInterval(() => { console.log(3); clearInterval(t) }, 1); Promise.resolve().then(() => console.log(2)); process.nextTick(console.log, 1); process.on("exit", console.log)'
### modules
echo 'export const a = 1; export default x => x * 2' > l.mjs; echo 'import f, {a} from "./l.mjs"; import {readFile} from "node:fs/promises"; import path from "path"
console.log(f(a), (await readFile("l.mjs")).length, path.basename(import.meta.url), (await import("os")).EOL)' > m.mjs; node m.mjs
### a package and a shebang
mkdir -p node_modules/p; echo '{"main": "m"}' > node_modules/p/package.json; echo 'exports.v = 7' > node_modules/p/m.js
printf '#!/usr/bin/env node\nconsole.log(require("p").v, process.argv.slice(2), process.env.X, require.main === module)' > s; chmod +x s; X=1 ./s -a b
### child processes
node -e 'const c = child_process; console.log(c.execSync("tr a b", {input: "aa"}).toString(), c.spawnSync("sh", ["-c", "exit 2"]).status)
util.promisify(c.exec)("echo x").then(r => { console.log(r); c.spawn("echo", ["y"]).stdout.on("data", d => console.log(`${d}`)) })'
### urls
node -e 'const u = new URL("../b?x=1 2#h", "https://e.com/a/c"); u.searchParams.append("é", "&"); console.log(u.href, querystring.stringify({a: [1, 2]}))'
### bytes
printf '\0\377' | node -e 'const b = fs.readFileSync(0); process.stdout.write(b.reverse()); console.log(b.toString("base64"), new TextEncoder().encode("é"), btoa("a"))' | od -c
### assert and events
node -e 'const e = new events(); e.once("x", console.log); e.emit("x", 1); e.emit("x", 2); assert.deepStrictEqual({a: [1]}, {a: [1]}); assert.equal(1, 2)'; echo $?
### for await
printf 'a\r\nb' | node --input-type=module -e 'import r from "readline"; for await (const l of r.createInterface({input: process.stdin})) console.log([l])'
### a reader that leaves
node -e 'for (let i = 0; i < 1e5; i++) console.log(i)' 2> /dev/null | head -1
### English numbers and order
node -p '[(-1234567.8915).toLocaleString(), (5).toLocaleString("en-US", {minimumFractionDigits: 2}), ["b", "é", "A", "a", "Z", "_", "1"].sort((a, b) => a.localeCompare(b)), "a10".localeCompare("a9", undefined, {numeric: true})]'
### text and buffers
node -e 'const s = "\ufeffé😀\0%41+".repeat(3000), b = Buffer.from(s); console.log(b.length, Buffer.byteLength(s), b.toString() === s, b.toString("utf8", 3, 7), b.toString("latin1", -1, 4), b.toString("utf8", 5, 2))
console.log(Buffer.from("a\ud800"), Buffer.from("é€", "latin1"), [Buffer.from([0xc3, 0x28, 0xff]).toString()], atob("YQ"), atob(btoa("\xff\0")).length)'
### a large file
seq 200000 | gzip > a; seq 300000 | sed 's/1/é/' > b; node -e 'fs.writeFileSync("c", fs.readFileSync("a")); fs.writeFileSync("d", fs.readFileSync("b", "utf8"))'; cmp a c && cmp b d
### local time
for z in America/New_York Asia/Kolkata Europe/Dublin Australia/Lord_Howe UTC; do TZ=$z node -e 'for (const d of [new Date(1e12), new Date(2024, 2, 10, 2, 30), new Date(2024, 10, 3, 1, 30), new Date("2024-07-01"), new Date("2024-07-01T10:00"), new Date("2024-07-01 10:00+02:00"), new Date("July 4, 2020 3:00 PM"), new Date("1/2/2020"), new Date("Tue, 01 Jan 2030 00:00:00 GMT"), new Date(NaN)])
  console.log(d, `${d}`, d.getDay(), d.getHours(), d.getTimezoneOffset(), d.toDateString(), d.toTimeString(), d.toLocaleString(), Date.parse(`${d}`), d.setDate(d.getDate() + 200), d.setHours(0, 0, 0, 0))
console.log(Intl.DateTimeFormat().resolvedOptions().timeZone, new (class extends Date {})(2020, 0).getTime(), new Date(0).constructor === Date, typeof Date(), Date.UTC(2020))'; done
### setting TZ
node -e 'process.env.TZ = "Asia/Tokyo"; process.env.N = 1; console.log(new Date(0).getHours(), [process.env.N], child_process.execSync("date -d @0 +%H") + "")'
### parsing dates
node -e 'for (const s of ["2024-1-5", "2024/01/05 10:00", "5 Jan 2024", "Jan 2024", "2024-02-30", "2024-01-05 10:00:00.123456", "2024-01-05T10:00:00+0100", "20240105", "13/13/2020", "x", "2024-01-05 10:00 UTC", "January 5, 2024 10:00 EST"]) console.log(s, new Date(s))'
### formats of numbers
node -e 'for (const l of ["en-US", "de-DE", "fr-FR", "sv-SE"]) for (const o of [{}, {style: "currency", currency: "USD"}, {style: "currency", currency: "JPY"}, {style: "percent", minimumFractionDigits: 1}, {maximumFractionDigits: 0}, {maximumSignificantDigits: 2}, {minimumIntegerDigits: 2, useGrouping: false}, ...l == "en-US" ? [{notation: "compact"}, {notation: "compact", maximumFractionDigits: 1}, {notation: "compact", style: "currency", currency: "EUR"}] : []])
  console.log([0, -0.0004, 1.005, 2.5, -1234.5678, 999999, 1e21, 12345678901234567890n, NaN, -Infinity].map(x => x.toLocaleString(l, o)).join(" "))'
### collation
node -e 'const w = "b é e è E A a Z _x -x 10 9 ß ss st Øre ore oz æ af résumé resume Я б 中 文 a.b a-b ab file10 file2".split(" ")
console.log(w.toSorted((a, b) => a.localeCompare(b)).join(" "), w.toSorted(new Intl.Collator("en", {numeric: true, sensitivity: "base"}).compare).join(" "), "a😀".localeCompare("b😀"))'
### digests
echo é > f; node -e 'const c = require("node:crypto"); console.log(c.createHash("sha256").update("é").update(fs.readFileSync("f")).digest("hex"), c.createHash("md5").update("6162", "hex").digest("base64"), c.createHmac("sha1", "k").update("m").digest(), c.createHash("SHA512").digest("base64url"), c.timingSafeEqual(Buffer.from("a"), Buffer.from("b")))
c.subtle.digest("SHA-1", new TextEncoder().encode("a")).then(b => console.log(Buffer.from(b).toString("hex")))'
### random values
echo 'const c = require("crypto"); console.log(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(crypto.randomUUID()), c.randomUUID() != c.randomUUID(), c.randomBytes(8).toString("hex").length, c.randomInt(5, 6), crypto.getRandomValues(new Uint32Array(9)).some(x => x > 255))' > r.js; node r.js
### structuredClone
node -e 'const a = {d: new Date(0), m: new Map([[1, new Set([2])]]), r: /x/g, u: new Uint8Array(2), n: [1n, undefined, NaN]}; a.a = a; const b = structuredClone(a); console.log(b, b.a === b, b.m !== a.m, b.m instanceof Map)
try { structuredClone(() => 1) } catch (e) { console.log(e.name) }'
### encodings of buffers
node -e 'console.log(Buffer.from("ÿþ?>").toString("base64url"), Buffer.from("w7_Dvj8-", "base64url") + "", Buffer.from("é", "utf16le"), Buffer.from("abc").readUInt16BE(1), Buffer.concat([Buffer.alloc(2, 1), Buffer.from([2])]).toJSON(), Buffer.from("abc").slice(1).indexOf("c"))'
### TextDecoder
node -e 'console.log(new TextDecoder("latin1").decode(Uint8Array.of(233)), new TextDecoder().decode(new Uint16Array([0x6261])), new TextDecoder("utf-16le").decode(Uint8Array.of(233, 0))); try { new TextDecoder("utf-8", {fatal: true}).decode(Uint8Array.of(255)) } catch (e) { console.log(e.name) }'
### sloppy and strict modules
echo 'x = 1; console.log(x, this)' > a.js; node a.js; echo 'try { y = 1; console.log("sloppy") } catch { console.log("strict") }' > b.mjs; node b.mjs
### declaring the names of CommonJS
echo 'import {fileURLToPath} from "url"; import {createRequire} from "module"; const __filename = fileURLToPath(import.meta.url), require = createRequire(import.meta.url); console.log(require("path").basename(__filename))' > a.mjs; node a.mjs
### inspecting a URL
node -e 'console.log(new URL("http://a/b?c=1").hostname, new URLSearchParams("a=1")); console.log(new URL("http://a/b?c=1"))'
### error messages
node -e 'for (const f of [() => JSON.parse("{a"), () => null.x, () => x, () => BigInt(1.5), () => new Array(-1)]) try { f() } catch (e) { console.log(e.name) }'
### numbers
node -e 'console.log(0.1 + 0.2, (1.005).toFixed(2), (2.5).toFixed(0), (1e21).toFixed(1), (255.5).toString(16), (0.1).toString(3), 1e-7, 2n ** 70n, (123.456).toPrecision(2), parseFloat("1e3x"), Math.hypot(3, 4), Math.pow(10, 308), Math.exp(1))'
### arrays and strings
node -e 'console.log([3, 1, 10].sort(), [1, 2].at(-1), [[1, [2]]].flat(9), "aXb".replaceAll("X", "$&$&"), "é".normalize("NFD").length, "ß".toUpperCase(), "a,b".split(/(,)/), [..."😀"].length, JSON.stringify({b: 1, 2: [], a: undefined}, null, "\t"), /(?<=a)b/d.exec("ab").indices[0], [1234.5].toLocaleString())'
### parseArgs
node -e 'console.log(util.parseArgs({args: ["-v", "--n=2", "x"], options: {v: {type: "boolean", short: "v"}, n: {type: "string"}}, allowPositionals: true}))'
### file handles
node -e '(async () => { const h = await fs.promises.open("f", "w"); await h.write("a"); await h.close() })()'; cat f
### flags and descriptors
node -e 'const fd = fs.openSync("f", "w+"); fs.writeSync(fd, "hello"); const b = Buffer.alloc(3); console.log(fs.readSync(fd, b, 0, 3, 1), b + ""); fs.closeSync(fd); try { fs.writeFileSync("f", "x", {flag: "wx"}) } catch (e) { console.log(e.code, e.errno, e.syscall, e.path) }; fs.writeFileSync("g", "6869", "hex"); fs.writeFileSync("h", "", {mode: 0o700})'; cat g; stat -c %a h
### reading by callback
echo abc > f; node -e 'fs.read(fs.openSync("f"), Buffer.alloc(2), 0, 2, 0, (e, n, b) => console.log(n, b))'
### errors of streams
node -e 'fs.createReadStream("no").on("error", e => console.log(e.code)); fs.createWriteStream("no/x").on("error", e => console.log(e.code))'
### pipeline
seq 3 > f; node -e 'require("stream/promises").pipeline(fs.createReadStream("f"), async function* (s) { for await (const c of s) yield `${c}`.replaceAll("\n", ",") }, fs.createWriteStream("g")).then(() => console.log(fs.readFileSync("g", "utf8")))'
### writing from a position
echo abcd > f; node -e 'fs.createWriteStream("f", {flags: "r+", start: 2}).end("X")'; cat f
### stdin as a device
echo a | node -e 'console.log(fs.readFileSync("/dev/stdin", "utf8"))' ; echo b | node -e 'process.stdin.setEncoding("utf8"); (async () => { for await (const c of process.stdin) console.log([c], process.stdin.isTTY) })()'
### questions
printf 'a\n' | node -e 'const r = require("readline/promises").createInterface({input: process.stdin, output: process.stdout}); r.question("? ").then(a => { console.log(a); r.close() })'
### environment of a child
node -e 'console.log(child_process.execSync("echo $A-$B", {env: {...process.env, A: 1, B: undefined}}) + "")'
### ticks and promises
node -e 'setTimeout(() => console.log("t")); setTimeout(() => { Promise.resolve().then(() => console.log("p2")); process.nextTick(() => console.log("n2")) }, 5); queueMicrotask(() => console.log("m")); process.nextTick(() => console.log("n")); (async () => { await 0; console.log("a") })(); process.once("beforeExit", () => console.log("before"))'
### order of async results
node -e 'async function f() { return 1 }; f().then(() => console.log("f")); Promise.resolve().then(() => console.log("p")); (async () => { await f(); console.log("w") })()'
### promisified timers
node -e 'util.promisify(setTimeout)(1, "v").then(console.log)'
### paths
node -e 'console.log(path.parse("/a/b.tar.gz"), path.relative("/a/b", "/a/c"), path.resolve("x") == process.cwd() + "/x", path.format({name: "a", ext: ".b"}), path.posix.join("a", "../.."), path.extname(".rc"))'
### assertions
node -e 'for (const f of [() => assert.deepStrictEqual([1], ["1"]), () => assert.throws(() => {}), () => assert.match("a", /b/), () => assert.deepStrictEqual(new Set([1]), new Set([2])), () => assert.strict.equal(1, "1"), () => assert(0)]) try { f(); console.log("passed") } catch (e) { console.log(e.code) }'
### tables
node -e 'console.table([[1, 2], [3]]); console.table({a: {x: "é"}}); console.table(new Map([["k", 1]])); console.table([1]); console.group("g"); console.log("a\nb"); console.groupEnd()'
### exports of packages
mkdir -p node_modules/p/l; echo '{"exports": {".": {"node": "./l/n.js", "default": "./l/b.js"}, "./s": "./l/b.js"}}' > node_modules/p/package.json; echo 'exports.v = "node"' > node_modules/p/l/n.js; echo 'exports.v = "browser"' > node_modules/p/l/b.js; node -e 'console.log(require("p").v); console.log(require("p/s").v)'
### checking syntax
echo 'console.log(1)' > a.js; echo 'let let' > b.js; node --check a.js; echo $?; node -c b.js; echo $?
### a missing export
echo 'export const a = 1' > l.mjs; echo 'import {b} from "./l.mjs"; console.log(b)' > m.mjs; node m.mjs; echo $?
### formats of dates
node -e 'const d = new Date(1709622489e3), N = "numeric", T = "2-digit"
for (const l of [undefined, "en-GB", "en-CA", "de-DE", "fr-FR", "sv-SE"]) for (const o of [{}, {timeZone: "asia/tokyo"}, {hour12: false}, {year: N, month: "long", day: N}, {month: "short", day: N, hour: T, minute: T}, {weekday: "short", month: "long", day: N}, {year: T, month: T, day: T, hour: T, minute: T, second: T, hourCycle: "h23"}, {hour: N}])
  console.log(d.toLocaleString(l, o), "|", d.toLocaleDateString(l, o), "|", d.toLocaleTimeString(l, o))
for (const timeZone of ["UTC", "America/Los_Angeles", "Asia/Kolkata"]) console.log(d.toLocaleString("en-US", {timeZone, timeZoneName: "short"}), new Intl.DateTimeFormat("en", {timeZone, dateStyle: "full", timeStyle: "full"}).format(d))
console.log(Intl.DateTimeFormat("en-US", {hour: N}).formatToParts(d)); try { d.toLocaleString("en", {timeZone: "No/Where"}) } catch (e) { console.log(e.message) }'
### print with declarations
node -p 'const a = [3, 1]; a.sort()'; node -p 'process.argv.slice(1)' a b; node -p '"a"' 
### inspecting
node -e 'console.log(new Map([[{a: 1}, [1]]]), [, 1], Object.create(null), Symbol("s"), new (class A extends Array {})(2), {a: {b: {c: {d: 1}}}}, [function f() {}, class B {}], new URL("http://a/b").searchParams, "%s"); console.log("%o %j %i%%", 1, {a: 1}, 2.5); console.dir({a: {b: {c: {d: 1}}}}, {depth: null})'
### perf_hooks
node -e 'console.log(typeof require("perf_hooks").performance.now())'
### copying over a file
echo a > a; chmod 755 a; echo b > b; node -e 'fs.copyFileSync("a", "b"); console.log(fs.statSync("b").mode.toString(8))'
### failing commands
node -e 'try { child_process.execSync("echo o; echo e >&2; exit 3", {stdio: "pipe", encoding: "utf8"}) } catch (e) { console.log(e.status, e.stdout, e.stderr, e.message) }; child_process.exec("exit 2", e => console.log(e.code))'
### printing promises
node -e 'async function f() { return {a: 1} }; async function g() { await 0; return 2 }; const [p, r] = [g(), Promise.reject(3)]; r.catch(() => {})
console.log(f(), p, r, [Promise.resolve("x")], new Promise(() => {}), Promise.resolve()); p.then(() => console.log(p))'
node -e 'console.log(Promise.reject("unhandled"))'
### printing iterators
node -e 'const m = new Map([["a", [1, 2]], ["b", 2]]), s = new Set([1, 2]), k = m.keys(); k.next()
for (const i of [m.keys(), m.values(), m.entries(), m[Symbol.iterator](), s.values(), s.entries(), new Map().keys(), k, k]) console.log(i); console.log([...k], k)'
### printing async functions
node -e 'async function f({a} = {}, b = (1)) {}; class C { async m() {} n() { return async () => 1 } }
for (const x of [f, async x => x, () => async () => 1, new C().m, new C().n, {async o() {}}, async function* g() {}, function* h() {}, function p() {}]) console.log(x)'
### the reason for an abort
node -e 'const c = new AbortController(), d = new AbortController(), any = AbortSignal.any([c.signal]); console.log(c.signal.reason)
c.signal.onabort = () => console.log(c.signal.reason); c.abort("why"); c.abort("again"); d.abort(); console.log(any.reason, d.signal.reason.name, d.signal.reason.message, AbortSignal.abort(1).reason)
try { c.signal.throwIfAborted() } catch (e) { console.log(e) }
require("timers/promises").setTimeout(5000, 0, {signal: AbortSignal.timeout(5)}).catch(e => console.log(e.name, e.code, e.cause.name))'
### default imports
echo '"use strict"; Object.defineProperty(exports, "__esModule", {value: true}); exports.default = 1; exports.n = 2' > b.cjs; echo 'export default 3; export const n = 4' > e.mjs; echo 'export {default, n} from "./b.cjs"; import {n as m, default as d} from "./b.cjs"; console.log(m, d)' > r.mjs
echo 'import b, {n} from "./b.cjs"; import * as all from "./b.cjs"; import e from "./e.mjs"; import r from "./r.mjs"; console.log(b, n, all.default, e, r, (await import("./b.cjs")).default, (await import("./e.mjs")).default)' > m.mjs; node m.mjs
### the old url functions
node -e 'for (const u of ["https://u:p@Example.com:8080/a b/c?x=1&x=2&y[z]=%C3%A9#h", "/p", "mailto:a@b.c", "http://[::1]:80", "http://bücher.example"]) console.log(url.parse(u), url.parse(u, true).query, url.parse(u, true).search)
console.log(url.format({protocol: "https", host: "a.b", pathname: "/c", query: {d: [1, 2]}}), url.resolve("http://a.b/c/d", "../e"), url.format(new URL("http://a.b")))'
### zlib
(echo one | gzip; echo two | gzip) > in.gz; node -e 'const text = "é".repeat(999); console.log(zlib.gunzipSync(fs.readFileSync("in.gz")).toString()); fs.writeFileSync("out.gz", zlib.gzipSync("three\n", {level: 9}))
for (const [a, b] of [["deflate", "inflate"], ["deflateRaw", "inflateRaw"], ["gzip", "unzip"]]) console.log(zlib[b + "Sync"](zlib[a + "Sync"](text)) == text, zlib[b + "Sync"](zlib[a + "Sync"]("")).length)
for (const bad of ["plain", zlib.gzipSync(text).subarray(0, 15)]) try { zlib.gunzipSync(bad) } catch (e) { console.log(e.code, e.message) }
util.promisify(zlib.deflate)("a").then(b => console.log(b))'; gunzip < out.gz
### a child that times out
node -e 'const r = child_process.spawnSync("sh", ["-c", "echo early; exec sleep 5"], {timeout: 500, encoding: "utf8"}); console.log(r.status, r.signal, r.stdout, r.error.code)
console.log(child_process.spawnSync("cat", {input: "x".repeat(2e5)}).stdout.length, child_process.spawnSync("echo", {stdio: "ignore"}).stdout)'
