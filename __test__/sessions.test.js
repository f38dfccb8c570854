import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { ClaudeSession } from "./support/claude-session.js";

const lines = fs
  .readFileSync(new URL("cases/sessions.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n");

function assertStep(session, step, { said, denied, status }) {
  if (step.tool && step.denied !== null) assert.equal(denied, step.denied ?? false, said);
  if (step.exit !== undefined) assert.equal(status, step.exit, said);
  if (step.quiet) assert.equal(said, "");
  if (step.calls !== undefined) assert.equal(session.requests.length, step.calls);
  for (const part of step.says ?? []) assert.ok(said.includes(part), `"${part}" is not in: ${said}`);
  for (const part of step.neverSent ?? []) assert.ok(!session.requests.join().includes(part), `"${part}" was sent`);
  for (const [isWanted, partsByFile] of [
    [true, step.has],
    [false, step.lacks],
  ]) {
    for (const [file, parts] of Object.entries(partsByFile ?? {})) {
      const text = session.read(file) ?? "";
      for (const part of parts) assert.equal(text.includes(part), isWanted, `"${part}" and ${file}:\n${text}`);
    }
  }
}

for (const { id, steps, ...setting } of lines.map((line) => JSON.parse(line))) {
  test(id, async (t) => {
    const session = await ClaudeSession.start(t, setting);
    for (const step of steps) assertStep(session, step, await session.play(step));
  });
}
