import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { until } from "../__test__/support/scratch.js";
import { Claude, Codex, executables, patch } from "./support/hosts.js";
import { byWording, call } from "./support/model.js";
import { OPENCODES } from "./support/opencode.js";
import { added, sample } from "./support/samples.js";

const LOOP = "for (const item of items) use(item);\n";
const heredoc = (file, text) => `cat > ${file} <<'EOF'\n${text}EOF\nfalse`;

/** `say(text, steps)` is one turn of one session. `write` and `shell` give the host's calls. */
async function inEveryHost(t, host, say, { write, shell }) {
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
}

for (const Opencode of OPENCODES) {
  test(Opencode.title, async (t) => {
    const host = await Opencode.start(t);
    const { say } = await (await host.serve(t)).session();
    await inEveryHost(t, host, say, Opencode.tools);
  });
}

test("Claude Code", async (t) => {
  const host = (await Claude.start(t, { "curly.js": "// Says “hi”.\nsay();\n" })).init();
  let turns = 0;
  const say = (text, steps) => host.ask(text, steps, [...(turns++ ? ["--continue"] : []), "--allowedTools", "Bash"]);
  const write = (file, content) => call("Write", { file_path: host.path(file), content });
  await inEveryHost(t, host, say, { write, shell: (command) => call("Bash", { command }) });

  await t.test("an edit that matches through curly quotes is judged", async () => {
    const [file_path, old_string] = [host.path("curly.js"), '// Says "hi".\nsay();\n'];
    const new_string = `${old_string}// Loop over the keys\nfor (const key of keys) use(key);\n`;
    await say("Go", [call("Read", { file_path }), call("Edit", { file_path, old_string, new_string })]);
    assert.equal(host.read("curly.js"), "// Says “hi”.\nsay();\nfor (const key of keys) use(key);\n");
  });
});

test("Codex", async (t) => {
  const host = (await Codex.start(t)).init();
  let turns = 0;
  const say = (text, steps) => host.ask(text, steps, turns++ ? ["--resume"] : []);
  const adding = (file, text) => patch(`*** Add File: ${file}`, ...added(text));
  const shell = (cmd) => call("exec_command", { cmd });
  await inEveryHost(t, host, say, { write: (file, text) => call("apply_patch", adding(file, text)), shell });

  await t.test("a patch after another command is judged", async () => {
    const code = "for (const key of keys) use(key);\n";
    host.model.judge = byWording;
    // Codex does not make this link itself when its home is a temporary folder.
    fs.symlinkSync(executables.codex, `${host.base}/apply_patch`);
    const text = adding("sub/e.js", `// Loop over the keys\n${code}`);
    await say("Go", [shell(`export PATH=${host.base}:$PATH; mkdir sub && apply_patch <<'EOF'\n${text}\nEOF`)]);
    assert.equal(host.read("sub/e.js"), code);
  });
});
