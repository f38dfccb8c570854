import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../__test__/support/scratch.js";
import { inEveryHost } from "./support/every-host.js";
import { Claude, Codex, Copilot, Gemini, Pi, patch } from "./support/hosts.js";
import { call } from "./support/model.js";
import { OPENCODES } from "./support/opencode.js";

const SENT = "// Set the total\ntotal = 0;\n";
const DIFF = /([0-9a-f]{8}) {2}a\.js:1 [\s\S]*- \/\/ Set the total\s+total = 0;/;

/** `run(words)` types the command, and gives what the person is shown. */
async function assertShownAndKept(host, run) {
  assert.equal(host.read("a.js"), "total = 0;\n");
  const shown = await run("");
  assert.match(shown, DIFF);
  const [, id] = shown.match(DIFF);
  assert.match(await run(`undo ${id}`), /Put the comment back in a\.js/);
  assert.equal(host.read("a.js"), SENT);
  await run(`keep ${id}`);
  assert.match(host.read(".comment-judge.keep"), /a\.js.*Set the total/);
}

for (const Opencode of OPENCODES) {
  test(`${Opencode.title}: a subagent's change is named, shown, undone and kept`, async (t) => {
    const host = await Opencode.start(t);
    const session = await (await host.serve(t)).session();
    const { subagent, write } = Opencode.tools;
    await session.say("Go", [subagent("Write a.js"), write("a.js", SENT), "Written."]);
    assert.match(
      await until(async () => (await session.linesForPerson()).join("\n"), "our line"),
      /1 comment removed in a\.js; see \/comment-changes/,
    );
    const asked = host.model.agentRequests.length;
    await assertShownAndKept(host, async (words) => {
      await session.command("comment-changes", words);
      return (await (session.waitingLines ?? session.linesForPerson)()).at(-1);
    });
    assert.equal(host.model.agentRequests.length - asked, Opencode.major === 1 ? 3 : 0);
    await session.say("Go on");
    assert.match(host.model.told, /the user wants some comments as they were written/);
    assert.doesNotMatch(host.model.told, /newest first/);
  });
}

async function showsWithoutTheModel(_, host, say) {
  await say("Go", [host.tools.write("a.js", SENT)]);
  const asked = host.model.agentRequests.length;
  await assertShownAndKept(host, async (words) =>
    (await say(`${host.name === "gemini" ? "$" : "/"}comment-changes ${words}`)).replaceAll("\\n", "\n"),
  );
  assert.equal(host.model.agentRequests.length, asked);
}

inEveryHost("a change is shown, undone and kept, with no call to the model", {}, showsWithoutTheModel, [
  Claude,
  Copilot,
  Pi,
  Gemini,
]);

test("Codex: a change is shown, undone and kept, with no call to the model", async (t) => {
  const host = (await Codex.start(t)).init();
  await host.ask("Go", [call("apply_patch", patch("*** Add File: a.js", "+// Set the total", "+total = 0;"))]);
  const asked = host.model.agentRequests.length;
  await assertShownAndKept(host, async (words) => {
    // Each of these is a session of its own.
    const { hookMessages } = await host.askWithApprovals(`$comment-changes ${words || "--all"}`, []);
    return hookMessages.at(-1);
  });
  assert.equal(host.model.agentRequests.length, asked);
});
