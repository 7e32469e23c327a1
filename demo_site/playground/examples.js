/** The files that a visitor starts with, and scripts to try on them. */

const PAGES = ["/", "/pricing", "/", "/api/orders", "/docs", "/api/search", "/"];

function logLine(_, index) {
  const page = PAGES[(index * index + (index >> 2)) % PAGES.length];
  const fails = page === "/api/orders" ? index % 3 === 0 : index % 23 === 0;
  const time = new Date(Date.UTC(2026, 2, 14, 9, 0, index * 17)).toISOString().replace(".000", "");
  return `${time} 192.0.2.${(index * 7) % 12} GET ${page} ${fails ? 500 : 200}\n`;
}

const ORDERS = [
  { id: 1, city: "Oslo", items: [{ name: "pears", price: 3 }, { name: "figs", price: 8 }] },
  { id: 2, city: "Lima", items: [{ name: "apples", price: 5 }] },
  { id: 3, city: "Oslo", items: [{ name: "plums", price: 6 }] },
];

export const FILES = {
  "README.md": "# Welcome\n\nThis is a sandbox in your browser: nothing here touches your computer.\nTry `ls /usr/bin` for the commands, or `help` for the shell's own.\n",
  "data/orders.json": `${JSON.stringify(ORDERS, null, 2)}\n`,
  "data/sales.csv": "region,product,units\nnorth,pears,12\nsouth,apples,30\nnorth,apples,18\nsouth,figs,4\n",
  "logs/access.log": Array.from({ length: 200 }, logLine).join(""),
};

export const EXAMPLES = {
  "Chart a log": String.raw`# The busiest pages, as a bar chart
cut -d' ' -f4 ~/logs/access.log | sort | uniq -c | sort -rn |
while read -r count page; do
  printf -v bar '%*s' $((count / 4)) ''
  printf '%-12s \e[32m%s\e[0m %d\n' "$page" "$(sed 's/ /█/g' <<< "$bar")" "$count"
done`,
  "Query JSON": `jq 'group_by(.city)
    | map({ city: .[0].city, total: [.[].items[].price] | add })' ~/data/orders.json`,
  "Sum a CSV": `awk -F, 'NR > 1 { units[$1] += $3 }
         END { for (region in units) print region, units[region] }' ~/data/sales.csv |
  sort | tee ~/totals.txt`,
  "Search and archive": `cd ~
grep -n ' 500$' logs/access.log | head -3
tar czf backup.tar.gz data logs
tar tvf backup.tar.gz`,
  "Jobs and traps": String.raw`(
  trap 'echo "all done"' EXIT
  for delay in 0.6 0.2 0.4; do
    { sleep $delay; echo "woke after $delay s"; } &
  done
  wait
)`,
};
