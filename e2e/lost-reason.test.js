import assert from "node:assert/strict";
import { test } from "node:test";
import { Claude, Codex, patch } from "./support/hosts.js";
import { call } from "./support/model.js";
import { OPENCODES } from "./support/opencode.js";

const REASON = "// Never retry a 402: the bank locks the card";
const before = `// Retry 3 times
const MAX_RETRIES = 3;

${REASON}
if (reply.status === 402) decline(reply);
`;
const restored = before.replace("= 3", "= 5");
const after = restored.replace(`${REASON}\n`, "");

async function assertToldAndRestored(host, steps) {
  await host.ask("Retry more often", steps);
  assert.equal(host.read("pay.js"), after);
  assert.ok(host.model.told.includes(`pay.js:4 [lost-reason]\n\`\`\`\n${REASON}`), host.model.told);
  assert.match(host.model.told, /pay\.js:1 `\/\/ Retry 3 times`: it says 3 times.*\[stale\]/);
  const [entry] = JSON.parse(host.run(["last", "--json"]).stdout);
  assert.equal(host.run(["undo", entry.id]).status, 0);
  assert.equal(host.read("pay.js"), restored);
}

for (const Opencode of OPENCODES) {
  test(`${Opencode.title}: the agent is told, and undo restores the reason`, async (t) => {
    const host = await Opencode.start(t, { "pay.js": before });
    await assertToldAndRestored(host, [Opencode.tools.read("pay.js"), Opencode.tools.write("pay.js", after)]);
  });
}

test("Claude Code: the agent is told, and undo restores the reason", async (t) => {
  const host = (await Claude.start(t, { "pay.js": before })).init();
  const file_path = host.path("pay.js");
  await assertToldAndRestored(host, [call("Read", { file_path }), call("Write", { file_path, content: after })]);
});

test("Codex: the agent is told, and undo restores the reason", async (t) => {
  const host = (await Codex.start(t, { "pay.js": before })).init();
  const lines = ["@@", "-const MAX_RETRIES = 3;", "+const MAX_RETRIES = 5;", " ", `-${REASON}`];
  await assertToldAndRestored(host, [call("apply_patch", patch("*** Update File: pay.js", ...lines))]);
});
