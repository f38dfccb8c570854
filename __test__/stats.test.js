import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Scratch } from "./support/scratch.js";

const entry = (action, reason) => ({ path: "a.py", line: 1, text: "# a", action, reason });
const record = (fields) =>
  `${JSON.stringify({ version: 1, time: "", host: "claude", outcome: "passed", judge: "m", modelCalls: 1, latencyMs: 1, comments: [], ...fields })}\n`;
const stats = (log, ...flags) =>
  new Scratch({ "log.jsonl": log }, { git: false }).run(["stats", "log.jsonl", ...flags]);
const summed = (log) => JSON.parse(stats(log, "--json").stdout);

test("the log that check writes is summed up", () => {
  const scratch = new Scratch().write({
    "a.py": "# Increment the count\ncount += 1\n# The vendor never sends zero\nsend(count)\n",
  });
  scratch.run(["check", "--log", "log.jsonl"]);
  const { status, stdout } = scratch.run(["stats", "log.jsonl"]);
  assert.equal(status, 0);
  assert.match(stdout, /2 comments in 0 edits and 1 branch review\n {2}keep +1 +50.0%\n {2}remove +1 +50.0%/);
});

for (const command of [["check"], ["audit", "--all"]]) {
  test(`${command[0]} logs as applied only the fixes that it wrote`, () => {
    const text = "# Increment the count\ncount += 1\n# The vendor never sends zero\nsend(count)\n";
    const scratch = new Scratch().write({ "a.py": text, "b.py": text });
    fs.linkSync(scratch.path("b.py"), scratch.path("../twin.py"));
    for (const flags of [[], ["--diff"], ["--fix"]]) scratch.run([...command, ...flags, "--log", "../log.jsonl"]);
    const applied = (line) => JSON.parse(line).comments.flatMap((it) => (it.applied ? `${it.path}:${it.line}` : []));
    assert.deepEqual(scratch.read("../log.jsonl").trim().split("\n").map(applied), [[], [], ["a.py:1"]]);
  });
}

test("rejections, unjudged edits, cost and the commonest reasons are counted", () => {
  const sums = summed(
    record({ outcome: "rejected", cost: 0.25, comments: [entry("rewrite", "story"), entry("remove", "echo")] }) +
      record({ outcome: "amended", cost: 0.5, comments: [entry("remove", "echo")] }) +
      record({ outcome: "unjudged", comments: [entry("unjudged")] }),
  );
  assert.deepEqual(
    [sums.edits, sums.rejectedEdits, sums.unjudgedEdits, sums.cost, sums.rates.remove],
    [3, 1, 1, 0.75, 0.5],
  );
  assert.deepEqual(sums.reasons[0], { action: "remove", reason: "echo", count: 2 });
});

test("latency percentiles are by nearest rank", () => {
  const log = Array.from({ length: 200 }, (_, n) => record({ latencyMs: 200 - n })).join("");
  assert.deepEqual(summed(log).latencyMs, { p50: 100, p90: 180, p95: 190, p99: 198, max: 200 });
});

test("damaged lines and newer records are skipped and counted", () => {
  const parts = [
    record(),
    record().slice(0, 30),
    "\n",
    Buffer.from([0xff, 0, 0xc3, 10]),
    "[]\n\n",
    record({ version: 2 }),
    record(),
  ];
  const sums = summed(Buffer.concat(parts.map((part) => Buffer.from(part))));
  assert.deepEqual([sums.records, sums.damagedLines, sums.newerRecords], [2, 3, 1]);
});

test("an empty log has no rates, and a file that is no log is an error", () => {
  assert.deepEqual([summed("").rates.keep, summed("").latencyMs, stats("").status], [null, null, 0]);
  assert.equal(stats("a,b\n1,2\n").status, 2);
});

test("a reason cannot drive the terminal", () => {
  assert.ok(!stats(record({ comments: [entry("keep", "\x1b[2J")] })).stdout.includes("\x1b"));
});
