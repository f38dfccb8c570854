import assert from "node:assert/strict";
import { inEveryHost } from "./support/every-host.js";

const REASON = "// Never retry a 402: the bank locks the card";
const before = `// Retry 3 times
const MAX_RETRIES = 3;

${REASON}
if (reply.status === 402) decline(reply);
`;
const restored = before.replace("= 3", "= 5");
const after = restored.replace(`${REASON}\n`, "");

inEveryHost("the agent is told, and undo restores the reason", { "pay.js": before }, async (_, host, say) => {
  const changed = [`const MAX_RETRIES = 3;\n\n${REASON}\nif`, "const MAX_RETRIES = 5;\n\nif"];
  const [old, text] = changed.map((start) => `${start} (reply.status === 402) decline(reply);`);
  await say("Retry more often", [host.tools.read("pay.js"), host.tools.edit("pay.js", old, text)]);
  assert.equal(host.read("pay.js"), after);
  assert.ok(host.model.told.includes(`pay.js:4 [lost-reason]\n\`\`\`\n${REASON}`), host.model.told);
  assert.match(host.model.told, /pay\.js:1 `\/\/ Retry 3 times`: it says 3 times.*\[stale\]/);
  const [entry] = JSON.parse(host.run(["last", "--json"]).stdout);
  assert.equal(host.run(["undo", entry.id]).status, 0);
  assert.equal(host.read("pay.js"), restored);
});
