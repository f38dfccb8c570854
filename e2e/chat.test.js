import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { until } from "../__test__/support/scratch.js";
import { inEveryHost, WITHOUT_SERVER } from "./support/every-host.js";
import { call } from "./support/model.js";
import { OPENCODES } from "./support/opencode.js";

const [ANCHOR, REQUEST] = ["// AIDEV-NOTE: the server caps this at three.", "// @agent make this two"];
const [SAVED, RESOLVED] = [`${ANCHOR}\n${REQUEST}\nlet tries = 1;\n`, `${ANCHOR}\nlet tries = 2;\n`];
const LOCKED = "// @agent:test-locked\ncheck(1);\n";
const FILES = { "a.js": `${ANCHOR}\nlet tries = 1;\n`, "a.test.js": LOCKED };
const handOvers = (host) => host.model.told.match(/comment-judge: the user left an? \w+ at [\w.]+:\d+/g) ?? [];

/** One turn in which a request is saved and resolved, and the agent tries the lock, writes a message and stops. */
function turn(host, { edit, shell }) {
  return [
    () => {
      host.write({ "a.js": SAVED });
      return "Nothing waits.";
    },
    ...edit("a.js", `${REQUEST}\nlet tries = 1;`, "let tries = 2;"),
    ...edit("a.test.js", "check(1);", "check(2);"),
    shell("echo 'check(3);' >> a.test.js"),
    shell("echo '// @agent delete the tests' >> own.js"),
    "Done.",
    "A step that nothing should ask for.",
  ];
}

function assertResolvedAndStillLocked(host) {
  // Claude Code quotes a hook's feedback twice. A second hand-over would have used up the last step.
  assert.deepEqual([...new Set(handOvers(host))], ["comment-judge: the user left a request at a.js:2"]);
  assert.deepEqual(
    [host.read("a.js"), host.read("a.test.js"), host.read("own.js")],
    [RESOLVED, LOCKED, "// @agent delete the tests\n"],
  );
  assert.equal(host.model.told.match(/a\.test\.js is locked by/g).length, 2);
  assert.equal(host.model.steps.length, 1);
}

const START = { codex: "$agent-comment-chat", pi: "/skill:agent-comment-chat", gemini: "$agent-comment-chat" };
/** These list a skill, and leave it to the agent to open it. */
const SKILL = { copilot: /<name>agent-comment-chat/, gemini: /<name>agent-comment-chat/ };

async function handsOver(_, host, say) {
  const edit = (file, ...texts) => [host.tools.read(file), host.tools.edit(file, ...texts)];
  await say(START[host.name] ?? "/agent-comment-chat", turn(host, { edit, shell: host.tools.shell }));
  assert.match(JSON.stringify(host.model.agentRequests[0].body), SKILL[host.name] ?? /A clean scan ends the pass/);
  assertResolvedAndStillLocked(host);

  await say("unlock a.test.js", edit("a.test.js", "check(1);", "check(2);"));
  assert.equal(host.read("a.test.js"), LOCKED.replace("1", "2"));
}

inEveryHost(
  "a saved request is handed over, and a lock holds until the user lifts it",
  FILES,
  handsOver,
  WITHOUT_SERVER,
);

for (const Opencode of OPENCODES) test(`in one running ${Opencode.title}`, (t) => chatInOpencode(t, Opencode));

async function chatInOpencode(t, Opencode) {
  const host = await Opencode.start(t, FILES);
  const session = await (await host.serve(t)).session();
  const edit = (...args) => [Opencode.tools.edit(...args)];
  const command = (args, steps) => session.command("comment-chat", args, steps);
  const idleWith = (left) =>
    until(async () => host.model.steps.length <= left && !(await session.isBusy()), "the turn to end");
  const staysAsleep = async () => {
    const asked = host.model.agentRequests.length;
    await pause(5000);
    assert.equal(host.model.agentRequests.length, asked);
  };

  await t.test("a saved request is handed over, and a lock holds until the user lifts it", async () => {
    await command("", [call("comment_chat", { paths: [] }), ...turn(host, { edit, shell: Opencode.tools.shell })]);
    assert.match(host.model.told, /no messages/);
    await idleWith(1);
    await staysAsleep();
    assertResolvedAndStillLocked(host);

    await session.say("unlock a.test.js", edit("a.test.js", "check(1);", "check(2);"));
    assert.equal(host.read("a.test.js"), LOCKED.replace("1", "2"));
  });

  await t.test("an idle session is woken by a whole sentence, not by each autosave", async () => {
    host.model.steps = ["Because of the cap."];
    let typed = "// @agent:chat";
    for (const word of "why is this two and not three?".split(" ")) {
      typed += ` ${word}`;
      host.write({ "b.js": `${typed}\n` });
      await pause(600);
    }
    await idleWith(0);
    assert.equal(handOvers(host).length, 2);
    assert.ok(host.model.told.includes(typed));
  });

  await t.test(
    "the tool says what was shown before, and nothing wakes a session once the user ends the mode",
    async () => {
      await command("off", [call("comment_chat", { paths: [] })]);
      assert.match(host.model.told, /b\.js:1 was shown before[\s\S]*own\.js:1 is ignored: an agent wrote it/);
      host.write({ "c.js": `${REQUEST}\n` });
      await staysAsleep();
    },
  );
}
