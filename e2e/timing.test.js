import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { until } from "../__test__/support/scratch.js";
import { inEveryHost } from "./support/every-host.js";
import { Claude, Codex, executables, patch } from "./support/hosts.js";
import { added, sample } from "./support/samples.js";

const LOOP = "for (const item of items) use(item);\n";
const heredoc = (file, text) => `cat > ${file} <<'EOF'\n${text}EOF\nfalse`;

inEveryHost("when comments are judged", {}, async (t, host, say) => {
  const { write, shell } = host.tools;
  await t.test("the agent is briefed, and a heredoc is judged although its command fails", async () => {
    const { sent, written } = sample("a");
    await say("Go", [shell(heredoc("a.js", sent))]);
    assert.equal(host.read("a.js"), written);
    assert.match(host.model.told, /a\.js:4 removed/);
    assert.match(JSON.stringify(host.model.agentRequests[0].body), /comment-judge removes or shortens/);
  });

  await t.test("by turn, one call judges the turn's edits, and the next turn hears of it", async () => {
    const [b, c, calls] = [sample("b"), sample("c"), host.model.judgeRequests.length];
    let meanwhile;
    const look = () => {
      meanwhile = host.read("b.js");
      return "Done.";
    };
    host.write({ ".comment-judge.toml": 'when = "turn"\n' });
    await say("Go", [write("b.js", b.sent), write("c.js", c.sent), look]);
    await until(() => host.read("c.js") === c.written, "the turn's end");
    assert.deepEqual([meanwhile, host.read("b.js"), host.model.judgeRequests.length], [b.sent, b.written, calls + 1]);
    assert.equal(host.model.secondLooks.at(-1).prompt.comments.length, 2);
  });

  await t.test("when the judge fails, the built-in one still removes plain noise", async () => {
    host.write({ ".comment-judge.toml": "" });
    host.model.judge = () => ({ status: 400, text: "no credit left" });
    await say("Go on", [write("d.js", `// Loop over the items\n${LOOP}`)]);
    assert.equal(host.read("d.js"), LOOP);
    assert.match(host.model.told, /b\.js:4 removed/);
  });
});

test("Claude Code: an edit that matches through curly quotes is judged", async (t) => {
  const host = (await Claude.start(t, { "curly.js": "// Says “hi”.\nsay();\n" })).init();
  const old = '// Says "hi".\nsay();\n';
  await host.ask("Go", [
    host.tools.read("curly.js"),
    host.tools.edit("curly.js", old, `${old}// Loop over the items\n${LOOP}`),
  ]);
  assert.equal(host.read("curly.js"), `// Says “hi”.\nsay();\n${LOOP}`);
});

test("Codex: a patch after another command is judged", async (t) => {
  const host = (await Codex.start(t)).init();
  // Codex does not make this link itself when its home is a temporary folder.
  fs.symlinkSync(executables.codex, `${host.base}/apply_patch`);
  const text = patch("*** Add File: sub/e.js", ...added(`// Loop over the items\n${LOOP}`));
  await host.ask("Go", [
    host.tools.shell(`export PATH=${host.base}:$PATH; mkdir sub && apply_patch <<'EOF'\n${text}\nEOF`),
  ]);
  assert.equal(host.read("sub/e.js"), LOOP);
});
