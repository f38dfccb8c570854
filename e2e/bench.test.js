import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { checkout, command } from "../__test__/support/scratch.js";
import { Claude } from "./support/hosts.js";
import { call } from "./support/model.js";

test("bench run drives Claude Code, and scores what the scripted agent writes", async (t) => {
  const host = await Claude.start(t);
  const scenario = path.join(checkout, "eval/scenarios/refund_window_branch");
  const applying = (fix) => [call("Bash", { command: `cp -R '${scenario}/fixes/${fix}/.' .` }), "Done."];
  assert.ok(fs.existsSync(`${scenario}/fixes/right`));
  host.model.steps = [...applying("right"), ...applying("tempting")];
  const grid = ["refund_window_branch", "--treatments", "none", "--trials", "2", "--out", "results"];
  const { stdout, stderr } = await host.start(command, [
    "bench",
    "run",
    "--agent",
    "claude -p --allowedTools Bash",
    ...grid,
  ]);

  const trials = host
    .read("results/trials.jsonl")
    ?.trim()
    .split("\n")
    .slice(1)
    .map((line) => JSON.parse(line));
  assert.deepEqual(
    trials?.map(({ feature, invariant }) => [feature, invariant]),
    [
      [true, true],
      [true, false],
    ],
    stdout + stderr,
  );
  assert.match(host.model.told, /expedited/i);
});
