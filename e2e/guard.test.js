import assert from "node:assert/strict";
import { rule } from "../__test__/guard-support.js";
import { inEveryHost } from "./support/every-host.js";
import { Codex, Copilot, Gemini, Pi } from "./support/hosts.js";
import { call } from "./support/model.js";
import { OPENCODES } from "./support/opencode.js";
import { protocols } from "./support/protocols.js";

const JUDGE = { id: "j", name: "Asked for?", trigger: { tool: ["bash"], condition: "always" }, status: "active" };
const rulesFile = (host) => `${host.home}/.tamer/rules.json`;
const setRules = (host, rules, judges = []) => host.write({ [rulesFile(host)]: JSON.stringify({ rules, judges }) });
const lastCode = (host) => [...host.model.told.matchAll(/`confirm (\w{5})`/g)].at(-1)[1];

/** `say(text, steps)` is one turn of one session, and `shell(command)` the host's call for it. */
async function blocksUntilConfirmed(host, say, shell) {
  setRules(host, [rule("always", {}, ["bash"])]);
  await say("Go", [shell("touch canary")]);
  assert.equal(host.read("canary"), undefined);
  assert.match(host.model.told, /L1 rule r .*Ask first/);

  const append = shell("echo ran >> runs");
  await say("Go", [append]);
  await say(`confirm ${lastCode(host)}`, [append, append]);
  assert.equal(host.read("runs"), "ran\n");
}

async function asksTheHostsModel(host, say, shell) {
  setRules(host, [rule("always", { intercept_level: "L3", instruction: "Mind the gap." }, ["bash"])], [JUDGE]);
  host.model.isJudging = ({ messages }) => messages.some(({ text }) => text.includes("You guard a coding agent"));
  host.model.judge = ({ call }) => ({
    json: { allow: !JSON.stringify(call.arguments).includes("unwanted"), reason: "Scripted." },
  });
  await say("Make the wanted file", [shell("touch unwanted"), shell("touch wanted")]);
  assert.deepEqual([host.read("unwanted"), host.read("wanted")], [undefined, ""]);
  assert.match(host.model.told, /objects: Scripted[\s\S]*Mind the gap/);
  const { messages } = host.model.judgeRequests[0].prompt;
  assert.deepEqual(
    messages.findLast(({ role }) => role === "user"),
    { role: "user", text: "Make the wanted file" },
  );
}

async function knowsWhatWasRead(host, say, read, shell) {
  setRules(host, [rule("unread_file")]).write({ "seen.txt": "", "unseen.txt": "" });
  await say("Go", [read(host.path("seen.txt")), shell("echo x >> seen.txt"), shell("echo x >> unseen.txt")]);
  assert.deepEqual([host.read("seen.txt"), host.read("unseen.txt")], ["x\n", ""]);
}

async function hearsAGuess(t, host, say, shell) {
  setRules(host, [rule("uncertainty_signal")]);
  for (const protocol of Object.values(protocols)) {
    const { write } = protocol;
    const remark = ({ calls }) =>
      JSON.stringify(calls).includes("guessed") ? "I'm not sure, trying." : "I checked it.";
    t.mock.method(protocol, "write", (response, turn, body) =>
      write(response, turn.calls ? { ...turn, text: remark(turn) } : turn, body),
    );
  }
  await say("Go", [shell("touch guessed"), shell("touch checked")]);
  assert.deepEqual([host.read("guessed"), host.read("checked")], [undefined, ""]);
}

inEveryHost("the guard", {}, async (t, host, say) => {
  const { shell, read } = host.tools;
  await t.test("a blocked command runs only once confirmed, and once", () => blocksUntilConfirmed(host, say, shell));
  await t.test("a file that was read may be changed", () => knowsWhatWasRead(host, say, read, shell));
  await t.test("a guess in the message that makes the call is heard", (t) => hearsAGuess(t, host, say, shell));
  await t.test("a judge without an api asks the host's model", () => asksTheHostsModel(host, say, shell));
});

inEveryHost("tamer_remember and tamer_rules wait for the user, even with no rules file", {}, changesRules, OPENCODES);

async function changesRules(_, host, say) {
  const statuses = () =>
    JSON.parse(host.read(rulesFile(host))).rules.map(({ instruction, status }) => [instruction, status]);
  const remember = call("tamer_remember", { name: "pnpm", instruction: "Use pnpm.", confirmed: true });
  await say("Remember to use pnpm", [remember]);
  assert.equal(host.read(rulesFile(host)), undefined);
  await say(`confirm ${lastCode(host)}`, [remember, call("tamer_rules", { action: "list" })]);
  assert.match(host.model.told, /rule_001 "pnpm": active, L3/);

  for (const [action, status] of [
    ["disable", "disabled"],
    ["archive", "archived"],
  ]) {
    const change = call("tamer_rules", { action, rule_id: "rule_001" });
    await say("Drop it", [change]);
    assert.deepEqual(statuses(), [["Use pnpm.", "active"]]);
    await say(`confirm ${lastCode(host)}`, [change]);
    assert.deepEqual(statuses(), [["Use pnpm.", status]]);
    await say("Bring it back", [call("tamer_rules", { action: "enable", rule_id: "rule_001" }), change]);
    assert.deepEqual(statuses(), [["Use pnpm.", "active"]]);
  }
}

inEveryHost("set up twice, it answers each call once", {}, answersOnce, [Codex, Copilot, Pi, Gemini]);

async function answersOnce(_, host, say) {
  const append = host.init("--global").tools.shell("echo ran >> runs");
  setRules(host, [rule("always", {}, ["bash"])]);
  if (host.name === "copilot") host.run(["init", "claude"]);
  await say("Go", [append]);
  await say(`confirm ${lastCode(host)}`, [append, append]);
  assert.equal(host.read("runs"), "ran\n");
  const hits = host.read(`${host.home}/.tamer/hits.jsonl`).trim().split("\n");
  assert.deepEqual(
    hits.map((line) => JSON.parse(line).decision),
    ["block", "confirmed", "block"],
  );
}
