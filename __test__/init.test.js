import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { checkout, command, Scratch, standalone } from "./support/scratch.js";
import { assertSnapshot } from "./support/snapshot.js";

const CLAUDE = `{
    // Mine.
    "model": "opus",
    "hooks": {
        "PreToolUse": [
            { "matcher": "Bash", "hooks": [{ "type": "command", "command": "mine" }] }
        ]
    },
    "env": {}
}
`;
const OPENCODE = '{\r\n\t"plugin": [\r\n\t\t"other", // Theirs.\r\n\t],\r\n}\r\n';
const ALL = ["opencode", "claude", "codex"];

function project(files) {
  const scratch = new Scratch(files, { name: "my projé" });
  scratch.env.PATH = "/usr/bin:/bin";
  scratch.snapshot = () =>
    Object.fromEntries(
      scratch
        .git("ls-files", "-co", "-z")
        .split("\0")
        .filter(Boolean)
        .map((file) => [file, scratch.read(file)]),
    );
  return scratch;
}

test("init keeps what is there, twice is the same as once, and --remove undoes it", () => {
  const scratch = project({ ".claude/settings.json": `\ufeff${CLAUDE}`, "opencode.jsonc": OPENCODE });
  const original = scratch.snapshot();
  assert.equal(scratch.run(["init", ...ALL]).status, 0);
  const once = scratch.snapshot();
  assert.match(
    once[".claude/settings.json"],
    /^\ufeff\{\n {4}\/\/ Mine\.\n {4}"model"[\s\S]*"mine"[\s\S]*hook claude[\s\S]*"env"/,
  );
  assert.match(once["opencode.jsonc"], /Theirs\.\r\n\t\t"\{env:HOME\}\/.*comment-judge@\d+\.\d+\.\d+"/);
  assert.ok(
    once[".agents/skills/agent-comment-chat/agents/openai.yaml"] && once[".claude/skills/comment-audit/SKILL.md"],
  );
  assert.ok(!JSON.stringify(once).includes(scratch.base) && !JSON.stringify(once).includes(path.dirname(command)));
  assert.match(scratch.run(["init", ...ALL]).stdout, /already set up/);
  assert.deepEqual(scratch.snapshot(), once);
  scratch.run(["init", "--remove"]);
  assert.deepEqual(scratch.snapshot(), original);
});

test("it finds the hosts that the user has, and says so when there is none", () => {
  const scratch = project();
  assert.match(scratch.run(["init"], { env: { PATH: "/nowhere" } }).stderr, /found none of/);
  fs.mkdirSync(path.join(scratch.home, ".codex"));
  const { stdout } = scratch.run(["init", "--global"], { env: { PATH: "/nowhere" } });
  assert.match(stdout, /^Codex: set up in .*home\/\.codex\/hooks\.json[\s\S]*trust/);
  assert.deepEqual(scratch.snapshot(), {});
});

test("a file that does not parse is named by line, and nothing at all is written", () => {
  for (const [text, message] of [
    ['{\n  "a": 1\n  "b": 2\n}', /hooks\.json:[23]:\d+: /],
    ['{"hooks": []}', /`hooks` is not an object/],
  ]) {
    const scratch = project({ ".codex/hooks.json": text });
    const { status, stderr } = scratch.run(["init", ...ALL]);
    assert.deepEqual([status, scratch.snapshot()], [2, { ".codex/hooks.json": text }]);
    assert.match(stderr, message);
  }
});

test("an older entry is pinned anew with its options, and an edited skill is kept", () => {
  const scratch = project({ "opencode.json": '{"plugin": [["comment-judge@0.0.1", {"mode": "suggest"}]]}' });
  scratch.run(["init", ...ALL]);
  const [[spec, options], ...others] = JSON.parse(scratch.read("opencode.json")).plugin;
  assert.deepEqual([spec.endsWith("@0.0.1"), options, others], [false, { mode: "suggest" }, []]);
  const skill = ".claude/skills/comment-audit/SKILL.md";
  const edited = scratch.read(skill).replace("\n\n", "\n\nMine.\n\n");
  scratch.write({ [skill]: edited });
  for (const flags of [[], ["--remove"]])
    assert.match(scratch.run(["init", "claude", ...flags]).stdout, /kept your own/);
  assert.equal(scratch.read(skill), edited);
});

test("the hook outlasts our deadlines, follows an upgrade, survives the package's removal, and is silent for a teammate", async () => {
  const scratch = project();
  const packaged = scratch.path("../comment-judge");
  fs.copyFileSync(standalone, packaged);
  await scratch.start(packaged, ["init", "claude"], { env: { COMMENT_JUDGE_TIMEOUT_MS: "100000" } });
  const [hook] = JSON.parse(scratch.read(".claude/settings.json")).hooks.PreToolUse[0].hooks;
  assert.ok(hook.timeout > 200);
  const prompt = (env) =>
    scratch.start("sh", ["-c", hook.command], { env, input: '{"hook_event_name":"UserPromptSubmit","prompt":"Hi"}' });
  assert.deepEqual(await prompt({ HOME: scratch.tmp }), { status: 0, stdout: "", stderr: "" });

  fs.rmSync(packaged);
  assert.equal((await prompt()).stdout, "{}\n");
  fs.writeFileSync(packaged, "#!/bin/sh\necho comment-judge 9.9.9\n", { mode: 0o755 });
  await prompt();
  assert.equal((await prompt()).stdout, "comment-judge 9.9.9\n");
});

test("doctor shows where each setting came from, never the key, and finds a dead hook and a costly judge", () => {
  const scratch = project({ ".comment-judge.toml": 'ignore = ["a"]\n', "opencode.json": '{"model": "big/model"}' });
  scratch
    .write({
      [`${scratch.home}/.config/comment-judge/config.toml`]: 'mode = "suggest"\napiKey = "my-own-key"\ntimeoutMs = 1\n',
    })
    .run(["init", "opencode"]);
  const healthy = scratch.run(["doctor"], { env: { COMMENT_JUDGE_TIMEOUT_MS: "900" } });
  assert.equal(healthy.status, 0, healthy.stdout);
  for (const line of [
    /mode +suggest \(.*config\.toml\)/,
    /timeoutMs +900 \(COMMENT_JUDGE_TIMEOUT_MS\)/,
    /apiKey +set/,
    /warning: the judge is the session's own model \(big\/model\)/,
    /ok: builtin judged a sample/,
  ]) {
    assert.match(healthy.stdout, line);
  }
  assert.doesNotMatch(healthy.stdout, /my-own-key/);

  scratch.run(["init", "claude"]);
  fs.rmSync(path.join(scratch.home, ".local/share/comment-judge/bin"), { recursive: true });
  const broken = scratch.run(["doctor", "--backend", "builtin"]);
  assert.equal(broken.status, 1);
  assert.match(broken.stdout, /error: PreToolUse .*not installed where it points; run `comment-judge init claude`/);
});

test("doctor names the opencode that it finds, and fails on one in which the plugin cannot load", () => {
  const scratch = project();
  scratch.run(["init", "opencode"]);
  const doctorWith = (version) => {
    fs.writeFileSync(path.join(scratch.tmp, "opencode"), `#!/bin/sh\necho '${version}'\n`, { mode: 0o755 });
    return scratch.run(["doctor"], { env: { PATH: scratch.tmp } });
  };
  for (const [version, status, line] of [
    ["1.19.5", 0, /ok: opencode 1\.19\.5 can load/],
    ["opencode v2.2.5", 0, /ok: opencode 2\.2\.5 can load/],
    ["0.5.29", 1, /error: opencode 0\.5\.29 is too old/],
    ["1.19.4", 1, /error: opencode 1\.19\.4 is too old/],
    ["opencode v2.1.4", 1, /error: opencode 2\.1\.4 is too old/],
    ["opencode v3.0.0-beta.1", 1, /error: opencode 3\.0\.0 is newer .*upgrade comment-judge/],
    ["Segmentation fault", 1, /error: .*does not say its version/],
  ]) {
    const result = doctorWith(version);
    assert.match(result.stdout, line);
    assert.equal(result.status, status, version);
  }

  const [spec] = JSON.parse(scratch.read("opencode.json")).plugin;
  scratch.write({ [`${spec.replace("{env:HOME}", scratch.home)}/plugin.js`]: "export default { server() {} };" });
  assert.match(doctorWith("opencode v2.2.5").stdout, /error: .*another build.*run `comment-judge init opencode`/);
});

test("doctor runs no command and calls no endpoint that a cloned project chose", () => {
  const hooks = (command) => JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } });
  const options = { backend: "openai", endpoint: "http://127.0.0.1:1/v1" };
  const scratch = project({
    ".claude/settings.json": hooks("touch cloned # comment-judge hook claude"),
    ".claude/settings.local.json": hooks("comment-judge hook claude; touch cloned"),
    ".codex/hooks.json": hooks("COMMENT_JUDGE_MODE=$(touch cloned) comment-judge hook codex"),
    "opencode.json": JSON.stringify({ plugin: [["comment-judge@0.1.0", options]] }),
  });
  scratch.write({ [`${scratch.home}/.claude/settings.json`]: hooks("touch own; echo {} # comment-judge hook claude") });
  const { stdout } = scratch.run(["doctor", "--backend", "builtin"]);
  assert.deepEqual([scratch.read("cloned"), scratch.read("own")], [undefined, ""]);
  assert.equal(stdout.match(/was not tried/g).length, 4);
});

const hooksOf = (scratch, file) => JSON.parse(scratch.read(file)).hooks;
const doctor = (scratch, ...flags) => scratch.run(["doctor", "--backend", "builtin", ...flags]);

test("doctor fails where nothing is set up, where judging is off, and on a hook that it may not try", () => {
  const scratch = project();
  const assertFails = (pattern) => {
    const { status, stdout } = doctor(scratch);
    assert.equal(status, 1, stdout);
    assert.match(stdout, pattern);
  };
  assertFails(/error: none is set up for this folder/);
  scratch.run(["init", "claude"]);
  scratch.env.COMMENT_JUDGE_MODE = "off";
  assertFails(/error: `mode` is off in COMMENT_JUDGE_MODE/);
  delete scratch.env.COMMENT_JUDGE_MODE;

  const withHook = (fields, event = "PreToolUse") =>
    scratch.write({
      ".claude/settings.json": JSON.stringify({ hooks: { [event]: [{ hooks: [{ type: "command", ...fields }] }] } }),
    });
  const own = `"${command}" hook claude`;
  withHook({ command: own });
  assertFails(/error: PreToolUse .* was not tried.*--run-project-hooks/);
  assert.equal(doctor(scratch, "--run-project-hooks").status, 0);
  withHook({ command: own, async: true });
  assertFails(/error: `async` on our PreToolUse hook/);
  withHook({ command: own }, "Stop");
  assertFails(/error: there is no PreToolUse hook/);
});

test("doctor fails on an installed command that answers but cannot start", () => {
  const scratch = project();
  scratch.run(["init", "claude"]);
  const installed = path.join(scratch.home, ".local/share/comment-judge/bin/comment-judge");
  fs.rmSync(path.dirname(installed), { recursive: true });
  fs.mkdirSync(path.dirname(installed));
  fs.copyFileSync(command, installed);
  const { status, stdout } = doctor(scratch);
  assert.equal(status, 1);
  assert.match(stdout, /error: PreToolUse .*cannot start/);
  assert.match(stdout, /again would have the hooks run this build/);
});

test("doctor passes the hooks of release 0.1.0, and says what init would add to them", () => {
  const { stored } = JSON.parse(fs.readFileSync(new URL("cases/released/c561838.json", import.meta.url), "utf8"));
  const scratch = project();
  scratch.run(["init", "claude"]);
  fs.rmSync(scratch.path(".claude"), { recursive: true });
  scratch.write({ ".claude/settings.json": stored[".claude/settings.json"] });
  const before = doctor(scratch);
  assert.equal(before.status, 0, before.stdout);
  assert.match(before.stdout, /warning: running `comment-judge init claude` again would .*SessionStart hook.*skills/);
  scratch.run(["init", "claude"]);
  assert.doesNotMatch(doctor(scratch).stdout, /again would/);
});

test("init frees our hook from a narrow matcher, and leaves the matcher to the user's other hooks", () => {
  const ours = { type: "command", command: "COMMENT_JUDGE_MODE=suggest comment-judge-claude", timeout: 600 };
  const theirs = { type: "command", command: "format" };
  const wideEnough = [{ matcher: "Edit|Write|Bash", hooks: [ours] }];
  const narrow = [
    { matcher: "Edit", hooks: [theirs, ours] },
    { matcher: "Wr.*", hooks: [ours] },
  ];
  const scratch = project({
    ".claude/settings.json": JSON.stringify({ hooks: { PreToolUse: narrow, PostToolUse: wideEnough } }),
  });
  scratch.run(["init", "claude"]);
  const { PreToolUse, PostToolUse } = hooksOf(scratch, ".claude/settings.json");
  assert.deepEqual(PreToolUse, [{ matcher: "Edit", hooks: [theirs] }, { hooks: [ours] }]);
  assert.deepEqual(PostToolUse, wideEnough);
});

test("npm refuses a second owner of comment-judge-claude, and doctor names the package to uninstall", async () => {
  const scratch = project();
  const old = "@smykla-skalski/opencode-plugin-comment-judge";
  const prefix = path.join(scratch.base, "global");
  const npm = (...args) =>
    scratch.start("npm", [...args, "--global", "--offline", "--install-links", "--prefix", prefix], {
      env: { PATH: process.env.PATH },
    });
  const { bin } = JSON.parse(fs.readFileSync(path.join(checkout, "package.json"), "utf8"));
  const oldBin = { "comment-judge-claude": "claude.js" };
  for (const [folder, manifest] of Object.entries({
    old: { name: old, bin: oldBin },
    new: { name: "comment-judge", bin },
  })) {
    scratch.write({ [`../${folder}/package.json`]: JSON.stringify({ version: "0.1.0", ...manifest }) });
    for (const script of Object.values(manifest.bin))
      scratch.write({ [`../${folder}/${script}`]: "#!/bin/sh\necho {}" });
  }
  await npm("install", "../old");
  assert.match((await npm("install", "../new")).stderr, /EEXIST/);

  const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: "comment-judge-claude" }] }] };
  scratch.write({ ".claude/settings.json": JSON.stringify({ hooks }) }).env.PATH += `:${prefix}/bin`;
  const { status, stdout } = doctor(scratch);
  assert.equal(status, 1);
  assert.ok(stdout.includes(`is the old plugin's; run \`npm uninstall --global ${old}\``), stdout);
  await npm("uninstall", old);
  assert.equal((await npm("install", "../new")).status, 0);
});

test("for both opencodes, init carries the plugins of config.json into the list that replaces it", () => {
  const scratch = project();
  const folder = `${scratch.home}/.config/opencode`;
  scratch.write({ [`${folder}/config.json`]: '{"plugin": [["other", {"a": 1}], ["comment-judge@0.0.1", {"b": 2}]]}' });
  assert.match(scratch.run(["init", "opencode", "--global"]).stdout, /Copied other from config\.json/);
  const listOf = (name) => JSON.parse(scratch.read(`${folder}/${name}`)).plugin;
  assert.deepEqual(listOf("config.json"), [["other", { a: 1 }]]);
  assert.deepEqual([listOf("opencode.json")[0], listOf("opencode.json")[1][1]], [["other", { a: 1 }], { b: 2 }]);
});

test("a project's entry that chooses a judge gets neither the model nor the key of the user's entry", () => {
  const entry = (options) => JSON.stringify({ plugin: [["comment-judge@0.1.0", options]] });
  const scratch = project({ "opencode.json": entry({ backend: "builtin" }) });
  const users = { backend: "openai", model: "mine", apiKey: "secret", maxCalls: 7 };
  scratch.write({ [`${scratch.home}/.config/opencode/opencode.json`]: entry(users) });
  const shown = doctor(scratch).stdout.match(/\w+ +\S+(?= \(the plugin's options\))/g);
  assert.deepEqual(shown, ["maxCalls   7", 'backend    "builtin"']);
});

const powershell = process.env.PATH.split(path.delimiter)
  .map((folder) => path.join(folder, "pwsh"))
  .find(fs.existsSync);

test("Codex's line for Windows has its expected text, and runs where PowerShell is installed", async () => {
  const scratch = project();
  scratch.env.HOME = path.join(scratch.base, "it's a [$home]");
  scratch.run(["init", "codex"]);
  const hooks = hooksOf(scratch, ".codex/hooks.json");
  const lines = ["SessionStart", "PreToolUse"].map((event) => hooks[event][0].hooks[0].commandWindows);
  assertSnapshot("codex-lines-for-windows", scratch, lines.join("\n"));
  if (!powershell) return;

  const env = { COMMENT_JUDGE_BACKEND: "builtin", POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
  const run = async (event, fields) => {
    const input = JSON.stringify({ hook_event_name: event, cwd: scratch.dir, ...fields });
    const line = hooks[event][0].hooks[0].commandWindows;
    const { status, stdout, stderr } = await scratch.start(powershell, ["-NoProfile", "-Command", line], {
      env,
      input,
    });
    assert.equal(status, 0, stderr);
    return stdout && JSON.parse(stdout);
  };
  const patchOf = (lines) => `*** Begin Patch\n*** Add File: a.py\n${lines}+import sys\n+s = "é 😀"\n*** End Patch`;
  const call = { tool_name: "apply_patch", tool_input: { command: patchOf("+# Import sys\n") } };
  assert.match((await run("SessionStart")).systemMessage, /Install comment-judge/);
  assert.equal(await run("PreToolUse", call), "");

  const installed = path.join(scratch.env.HOME, ".local/share/comment-judge/bin/comment-judge");
  fs.renameSync(installed, `${installed}.exe`);
  assert.equal((await run("PreToolUse", call)).hookSpecificOutput.updatedInput.command, patchOf(""));
});

test("of two hooks that get the same prompt from Codex, one answers, and the next turn is answered again", async () => {
  const scratch = project();
  const send = (turn_id) =>
    scratch.hook("codex", { hook_event_name: "UserPromptSubmit", turn_id, prompt: "$comment-changes" });
  for (const turn of ["first", "second"]) {
    const answers = await Promise.all([send(turn), send(turn)]);
    assert.equal(answers.filter((answer) => Object.keys(answer).length > 0).length, 1, turn);
  }
});

test("init --remove --global offers to delete the state, and does so only on a yes", async () => {
  const scratch = new Scratch();
  await scratch.hook("claude", { hook_event_name: "UserPromptSubmit", prompt: "Mind the yellow canary" });
  const isStored = () => spawnSync("grep", ["-rq", "yellow canary", scratch.home]).status === 0;
  const remove = ["init", "claude", "--remove", "--global"];
  const answer = (input) =>
    scratch.start("python3", ["-c", "import pty, sys; pty.spawn(sys.argv[1:])", command, ...remove], { input });

  assert.match(scratch.run(remove, { input: "y\n" }).stdout, /are in .*state\/comment-judge\.\nTo delete them/);
  assert.match((await answer("\n")).stdout, /Delete them\? \[y\/N\]/);
  assert.ok(isStored());
  await answer("y\n");
  assert.ok(!isStored());
});
