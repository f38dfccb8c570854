import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { describe, test } from "node:test";
import { blocked, codeIn, Guarded, patch, rule } from "./guard-support.js";
import { checkout, command } from "./support/scratch.js";

const LOCKED = "// @agent:test-locked\nfoo();\n";

async function send(project, input, host = "claude") {
  const { status, stdout } = await project.start(command, ["hook", host], { input });
  assert.equal(status, 0);
  return JSON.parse(stdout);
}

/** Makes `call` through the plugin of one opencode, in a process of its own. Gives the message that rejects it, or "passed". */
async function inOpencode(project, version, call) {
  const script = `
    const { default: plugin } = await import(${JSON.stringify(`${checkout}/plugin.js`)});
    const directory = process.cwd(), { tool, input } = ${call}, hooks = {};
    const lent = new Proxy({}, { get: (_, group) => new Proxy({}, { get: (_, name) => async (key, hook) => {
      if (name === "hook") hooks[key] = hook;
      return {};
    } }) });
    const host = { location: { directory }, session: lent.session, tool: lent.tool, command: lent.command, event: { subscribe: () => [] } };
    const alive = setInterval(() => {}, 1000);
    const before = ${version} === 1
      ? (await plugin.server({ client: lent, directory }))["tool.execute.before"]({ sessionID: "s", callID: "c", tool }, { args: input })
      : plugin.setup(host).then(() => hooks["execute.before"]({ sessionID: "s", id: "c", tool, input }));
    console.log(await before.then(() => "passed", (error) => error.message));
    process.kill(process.pid, "SIGKILL");`;
  return (await project.start(process.execPath, ["--input-type=module", "-e", script])).stdout.trim();
}

describe("whatever hangs, we answer", { concurrency: true }, () => {
  /** Its settings file is a pipe that nobody writes to. A judge reads it, and so does comment judging. */
  function hanging(judges) {
    const project = new Guarded(judges && [], judges);
    fs.mkdirSync(`${project.home}/.config/comment-judge`, { recursive: true });
    execFileSync("mkfifo", [`${project.home}/.config/comment-judge/config.toml`]);
    return project;
  }
  const judge = { id: "j", trigger: {} };

  test("a guard that hangs blocks the call", async () => {
    assert.match(blocked(await hanging([judge]).bash("touch a")), /the guard did not finish in time/);
  });

  test("comment judging that hangs lets the edit through, with a warning", async () => {
    const answer = await hanging([]).writes("a.js", "// Set the value\nlet value = 1;\n");
    assert.deepEqual(Object.keys(answer), ["systemMessage"]);
    assert.match(answer.systemMessage, /comment judging did not finish in time/);
  });

  for (const version of [1, 2]) {
    test(`opencode ${version}`, async () => {
      const said = await inOpencode(hanging([judge]), version, '{ tool: "bash", input: { command: "touch a" } }');
      assert.match(said, /the guard did not finish in time/);
    });
  }
});

test("opencode blocks a call that cannot be handed to the addon, if the guard is on", async () => {
  const call = '{ tool: "bash", input: { command: "touch a", odd: [() => {}] } }';
  for (const version of [1, 2]) {
    assert.match(await inOpencode(new Guarded([]), version, call), /could not be checked/);
    assert.equal(await inOpencode(new Guarded(), version, call), "passed");
  }
});

test("no mangled event that names a tool call passes a rule that blocks everything", async () => {
  let seed = 18;
  const below = (limit) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const pick = (items) => items[below(items.length)];
  const odd = ["null", "7", "1e999", '""', "[]", "{}", "true", '"\\n\u00e9\\ud83d"', '"\\udc00\\u0000"', '"\\x"'];
  odd.push(`${"[".repeat(200)}${"]".repeat(200)}`, JSON.stringify("$(".repeat(300)), '"PreToolUse "');
  const calls = [
    ["Bash", { command: "echo 'a' | tee b" }],
    ["Write", { file_path: "a.js", content: "// One\nlet a;\n" }],
    ["apply_patch", { command: patch("*** Add File: a", "+a") }],
    ["Read", { file_path: "a" }],
    ["mcp__notes__add", { text: "a" }],
  ];
  const project = new Guarded([rule("always")]);
  const withOddValue = (event) => {
    const holder = below(3) ? event : event.tool_input;
    holder[pick([...Object.keys(holder), "agent_id", "transcript_path"])] = "ODD";
    return Buffer.from(JSON.stringify(event).replace('"ODD"', () => pick(odd)));
  };
  const bytesOf = (event) => Buffer.from(JSON.stringify(event));
  const manglers = [
    withOddValue,
    withOddValue,
    (event) => bytesOf({ ...event, [pick(Object.keys(event))]: undefined }),
    (event) => bytesOf(event).subarray(0, below(bytesOf(event).length)),
    (event) => Object.assign(bytesOf(event), { [below(bytesOf(event).length)]: below(256) }),
    (event) => Buffer.concat([bytesOf(event), Buffer.from(pick(odd))]),
    (event) => Buffer.from(`\ufeff${JSON.stringify(pick([event, [event]]))}`, pick(["utf8", "utf16le"])),
  ];
  for (let round = 0; round < 400; round++) {
    const [tool_name, input] = pick(calls);
    const event = { hook_event_name: "PreToolUse", session_id: "s", tool_use_id: `c${round}`, cwd: ".", tool_name };
    const bytes = pick(manglers)({ ...event, tool_input: { ...input } });
    assert.ok(blocked(await send(project, bytes, pick(["claude", "codex"]))), `round ${round}: ${bytes}`);
  }
});

test("an unreadable event is denied only if it may be a call, and so is a command that is no text", async () => {
  const project = new Guarded([rule("sudo")]);
  for (const name of ["PostToolUse", "UserPromptSubmit", "Stop"])
    assert.deepEqual(await send(project, `{"hook_event_name": "${name}", "tool_name": "Bash", "cut`), {});
  assert.deepEqual(await send(project, '{"hook_event_name": "PermissionRequest", "tool_name": "Bash"}'), {});
  assert.match((await send(project, '{"hook_event_name": "PreToolUse", "cut')).systemMessage, /could not be checked/);
  assert.match(blocked(await project.before("Bash", '{"command": "sudo ls"}')), /cannot be read/);
});

test("locks are searched for only inside the project, and not at all after a denial", async () => {
  const project = new Guarded().write({ "t/a.test.js": LOCKED, "../huge/b.test.js": LOCKED });
  for (let file = 0; file < 2000; file++) project.write({ [`../huge/${file % 50}/${file}.js`]: "foo();\n" });
  for (const line of ["rm -rf ../huge", "rm -r ../huge/*"]) assert.deepEqual(await project.bash(line), {}, line);
  const fromAbove = blocked(await project.bash(`rm -rf ${project.base}`));
  assert.deepEqual(fromAbove.match(/\S+(?= is locked)/g), ["t/a.test.js"]);
  project.rules([rule("dangerous_command")]);
  assert.doesNotMatch(blocked(await project.bash("rm -rf t")), /is locked/);
});

test("pasting what we said confirms nothing", async () => {
  const project = new Guarded([rule("always")]);
  const answer = await project.bash("touch a");
  for (const said of [blocked(answer), answer.systemMessage]) {
    const framed = said.replace(/(\S+) /g, "$1\n│ ");
    for (const pasted of [said, framed, `"${said}"`, `\`\`\`\n${said}\n\`\`\``]) {
      await project.say(`Why did I get this? Do not run it.\n${pasted}`);
      assert.ok(blocked(await project.bash("touch a")), pasted);
    }
  }
  await project.say(`I saw this:\n${blocked(answer)}\nFine, confirm ${codeIn(answer)}`);
  assert.deepEqual(await project.bash("touch a"), {});
});

test("a patch announced in Codex's shell leaves a pass for that folder and turn only", async () => {
  const project = new Guarded().write({ "a.js": LOCKED, "sub/a.js": "foo();\n" });
  const text = patch("*** Update File: a.js", "@@", "-foo();", "+bar();");
  const announce = () => project.before("Bash", { command: `cd sub && apply_patch <<'EOF'\n${text}\nEOF` }, "codex");
  const apply = () => project.before("apply_patch", { command: text }, "codex");
  await project.say("Go");
  assert.deepEqual(await announce(), {});
  assert.match(blocked(await apply()), /a\.js is locked/);
  await project.write({ "sub/a.js": LOCKED }).say("I locked the other too");
  project.event.cwd = project.path("sub");
  assert.match(blocked(await apply()), /a\.js is locked/);
});

test("with Codex set up twice, both hooks give one answer", async () => {
  const project = new Guarded([rule("always", {}, ["bash"])]);
  project.env.COMMENT_JUDGE_BACKEND = "builtin";
  const twice = (id, tool = "Bash", input = "touch a") => {
    project.event.tool_use_id = id;
    return Promise.all([1, 2].map(() => project.before(tool, { command: input }, "codex")));
  };
  const denials = await twice("1");
  assert.equal(blocked(denials[0]), blocked(denials[1]));
  assert.equal(denials.filter((answer) => answer.systemMessage).length, 1);
  await project.say(`confirm ${codeIn(denials[0])}`);
  assert.deepEqual(await twice("2"), [{}, {}]);
  assert.equal((await twice("3")).filter(blocked).length, 2);
  const noisy = patch("*** Add File: a.js", "+// Set the value", "+let value = 1;");
  for (const { hookSpecificOutput } of await twice("4", "apply_patch", noisy))
    assert.equal(hookSpecificOutput.updatedInput.command, patch("*** Add File: a.js", "+let value = 1;"));
});

test("an edit that a later stage rejects is not the turn's first change", async () => {
  const project = new Guarded([rule("cross_file_or_delete")]).write({ "a.js": "let value = 1;\n", "t.js": LOCKED });
  project.env.COMMENT_JUDGE_BACKEND = "builtin";
  await project.say("Go");
  const onlyNoise = { file_path: "a.js", old_string: "let value", new_string: "// Set the value\nlet value" };
  assert.ok(blocked(await project.before("Edit", onlyNoise)));
  assert.match(blocked(await project.writes("t.js")), /locked/);
  assert.deepEqual(await project.writes("b.txt"), {});
});

test("a file that a command made is known, even if the command then failed", async () => {
  const project = new Guarded([rule("unread_file", {}, ["write"])]).write({ "old.txt": "" });
  await project.bash("echo a > new.txt; echo a >> old.txt; false");
  project.write({ "new.txt": "a\n" });
  assert.deepEqual(await project.writes("new.txt"), {});
  assert.ok(blocked(await project.writes("old.txt")));
});
