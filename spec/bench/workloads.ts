// Each workload in the three languages, with the answer that every engine must give.
const REGIONS = ['north', 'south', 'east', 'west', 'centre'];

export const makeRows = (count: number) =>
  Array.from({ length: count }, (_, n) => ({
    id: n + 1,
    name: `customer ${n}`,
    region: REGIONS[n % REGIONS.length]!,
    amount: (n * 37) % 1000,
    active: n % 3 !== 0,
  }));

export interface Workload {
  lua: string;
  js: string;
  python: string;
  answer: number;
  /** How many rows the host's `rows` function returns. */
  rows?: number;
}

export const grouping = (rows: number): Workload => ({
  rows,
  lua: `local totals = {}
for _, row in ipairs(rows(${rows})) do
  if row.active then totals[row.region] = (totals[row.region] or 0) + row.amount end
end
return totals.north`,
  js: `const totals = {};
for (const row of rows(${rows})) if (row.active) totals[row.region] = (totals[row.region] ?? 0) + row.amount;
totals.north`,
  python: `totals = {}
for row in rows(${rows}):
    if row["active"]:
        totals[row["region"]] = totals.get(row["region"], 0) + row["amount"]
totals["north"]`,
  answer: makeRows(rows)
    .filter((row) => row.active && row.region === 'north')
    .reduce((sum, row) => sum + row.amount, 0),
});

export const fibonacci: Workload = {
  lua: 'local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end return fib(24)',
  js: 'function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); } fib(24)',
  python: 'def fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)\nfib(24)',
  answer: 46_368,
};

export const strings: Workload = {
  lua: `local parts = {}
for i = 1, 20000 do parts[i] = string.format("item-%d:%s", i, "ok") end
local length = 0
for part in table.concat(parts, ","):gmatch("[^,]+") do length = length + #part end
return length`,
  js: `const parts = [];
for (let i = 1; i <= 20000; i++) parts.push(\`item-\${i}:\${"ok"}\`);
let length = 0;
for (const part of parts.join(",").split(",")) length += part.length;
length`,
  python: `parts = [f"item-{i}:{'ok'}" for i in range(1, 20001)]
length = 0
for part in ",".join(parts).split(","):
    length += len(part)
length`,
  answer: Array.from({ length: 20_000 }, (_, n) => `item-${n + 1}:ok`).join('').length,
};
