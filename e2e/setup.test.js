import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { checkout, command } from "../__test__/support/scratch.js";
import { Claude, Codex, patch } from "./support/hosts.js";
import { call } from "./support/model.js";
import { OPENCODES, Opencode1, Opencode2 } from "./support/opencode.js";

const CODE = "for (const item of items) use(item);\n";
const NOISE = "// Loop over the items\n";
const SUBFOLDER = { "web/app/index.js": "" };
const SETTINGS = ".claude/settings.json";
const HOOKS = ".codex/hooks.json";
let edits = 0;

function writing(host, file) {
  if (host instanceof Claude) return call("Write", { file_path: file, content: NOISE + CODE });
  if (host instanceof Codex) return call("apply_patch", patch(`*** Add File: ${file}`, `+${NOISE}+${CODE.trim()}`));
  return host.constructor.tools.write(file, NOISE + CODE);
}

/** Starts the host in `cwd`, with no leave to skip Codex's trust, and has the agent write a noisy comment. */
async function edit(host, cwd = ".") {
  const file = host.path(`${cwd}/edit${++edits}.js`);
  host.model.steps = [writing(host, file)];
  const args = host.args("Go", []).filter((arg) => arg !== "--dangerously-bypass-hook-trust");
  const run = await host.start(host.executable, args, { cwd, env: { PWD: host.path(cwd) } });
  return { ...run, text: host.read(file) };
}

const doctor = (host, cwd = ".", env = {}) =>
  host.start(command, ["doctor"], { cwd, env: { COMMENT_JUDGE_TRIAGE: undefined, ...env } });

async function assertJudged(host, cwd) {
  const [{ text }, { status, stdout }] = [await edit(host, cwd), await doctor(host, cwd)];
  assert.deepEqual([text, status], [CODE, 0], stdout);
  return stdout;
}

async function assertUnjudgedAndExplained(host, explanation, cwd) {
  const [run, { status, stdout }] = [await edit(host, cwd), await doctor(host, cwd)];
  assert.deepEqual([run.text, status], [NOISE + CODE, 1], stdout);
  assert.match(stdout, explanation);
  return run;
}

const init = (host, cwd, ...flags) => host.run(["init", host.name, ...flags], { cwd }).stdout;
const change = (host, file, how) => host.write({ [file]: how(host.read(file)) });
const changeJson = (host, file, added) =>
  change(host, file, (text) => JSON.stringify({ ...JSON.parse(text ?? "{}"), ...added }));
const uninstall = (host) => fs.rmSync(`${host.home}/.local/share/comment-judge`, { recursive: true });

test("Claude Code in a subfolder or a worktree: doctor fails until init has been run there", async (t) => {
  const host = await Claude.start(t, { ...SUBFOLDER, ".comment-judge.toml": 'ignore = ["web/old/**"]\n' });
  assert.match(init(host, "."), /to start it in a subfolder/);
  await assertUnjudgedAndExplained(host, /error: Claude Code does not read .*init claude` there/, "web/app");
  assert.match(init(host, "web/app"), /set up in .*project\/\.claude\/settings\.local\.json/);
  await assertJudged(host, "web/app");
  host.git("worktree", "add", "../linked");
  await assertJudged(host, "../linked/web");

  host.write({ "web/old/index.js": "" });
  assert.equal((await edit(host, "web/old")).text, NOISE + CODE, "the root's settings hold in a subfolder");
  init(host, "web/app", "--remove");
  assert.equal(host.git("status", "--porcelain", ".claude"), "");
});

test("Claude Code drops a file with a comment, a trailing comma or a wrong value, and obeys disableAllHooks", async (t) => {
  const host = (await Claude.start(t)).init();
  const good = host.read(SETTINGS);
  for (const [text, explanation] of [
    [`// Ours.\n${good}`, /error: Claude Code drops all of .*line 1 has a comment/],
    [good.replace(/\n}\s*$/, ",\n}"), /error: Claude Code drops all of .*trailing comma/],
    [good.replace("{", '{"cleanupPeriodDays": "30",'), /error: Claude Code drops all of .*cleanupPeriodDays/],
  ]) {
    await assertUnjudgedAndExplained(host.write({ [SETTINGS]: text }), explanation);
  }
  host.write({ [SETTINGS]: good.replace("{", '{"disableAllHooks": false, "permissions": {"allow": ["Bash(("]},') });
  await assertJudged(host);
  host.write({ [`${host.home}/${SETTINGS}`]: '{"disableAllHooks": true}' });
  await assertUnjudgedAndExplained(host, /error: `disableAllHooks` in .*home.*take it out/);
});

test("after the old plugin's matcher is taken off, the guard and the judge see the shell", async (t) => {
  const old = [{ matcher: "Edit|Write|MultiEdit", hooks: [{ type: "command", command: "comment-judge-claude" }] }];
  const host = await Claude.start(t, { [SETTINGS]: JSON.stringify({ hooks: { PreToolUse: old, PostToolUse: old } }) });
  fs.symlinkSync(command, `${host.base}/bin/comment-judge-claude`);
  const { status, stdout } = await doctor(host);
  assert.equal(status, 1);
  assert.match(stdout, /error: the matcher .* hides Bash .*run `comment-judge init claude`/);
  assert.equal((await edit(host)).text, CODE);

  await assertJudged(host.init());
  const heredoc = call("Bash", { command: `cat > shell.js <<'END'\n${NOISE}${CODE}END` });
  await host.ask("Go", [heredoc], ["--allowedTools", "Bash"]);
  assert.equal(host.read("shell.js"), CODE);
});

test("as a plugin, with hooks in the settings, or with both, Claude Code has an edit judged once", async (t) => {
  const host = await Claude.start(t);
  const marketplace = path.join(host.base, "marketplace");
  for (const part of [".claude-plugin", "hooks"])
    fs.cpSync(path.join(checkout, part), path.join(marketplace, part), { recursive: true });
  fs.symlinkSync(command, `${host.base}/bin/comment-judge`);
  await host.start(host.executable, ["plugin", "marketplace", "add", marketplace]);
  await host.start(host.executable, ["plugin", "install", "comment-judge@comment-judge"]);
  host.env.COMMENT_JUDGE_CACHE = "false";
  const assertJudgedOnce = async () => {
    const before = host.model.judgeRequests.length;
    assert.deepEqual([(await edit(host)).text, host.model.judgeRequests.length - before], [CODE, 1]);
  };

  await assertJudgedOnce();
  const { status, stdout } = await doctor(host);
  assert.equal(status, 0, stdout);
  assert.match(stdout, /plugins.*hooks\.json\n {2}ok: /);
  host.init();
  await assertJudgedOnce();
  changeJson(host, SETTINGS, { cleanupPeriodDays: "30" });
  await assertJudgedOnce();

  init(host, ".", "--remove");
  await host.start(host.executable, ["plugin", "disable", "comment-judge@comment-judge"]);
  await assertUnjudgedAndExplained(host, /error: none is set up/);
});

/** Records in the scratch home what /hooks would, once the user has trusted every hook that Codex lists in `cwd`. */
async function trustHooks(host, cwd = ".") {
  const records = (await host.listHooks(cwd)).map(
    ({ key, currentHash }) => `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`,
  );
  change(host, `${host.home}/.codex/config.toml`, (text) => text.split("\n[hooks.state")[0] + records.join(""));
}

test("Codex: doctor fails until the project and the hooks are trusted, and again once they change", async (t) => {
  const host = await Codex.start(t);
  const config = `${host.home}/.codex/config.toml`;
  const trusting = host.read(config);
  host.write({ [config]: trusting.split("[projects")[0] });
  assert.match(init(host, "."), /to do: Codex does not trust this project/);
  await assertUnjudgedAndExplained(host, /error: Codex does not trust this project/);
  host.write({ [config]: trusting });
  await assertUnjudgedAndExplained(host, /error: Codex skips our hooks.*open \/hooks/);
  await trustHooks(host);
  await assertJudged(host);
  assert.doesNotMatch(init(host, "."), /to do/);

  const good = host.read(HOOKS);
  for (const [text, explanation] of [
    [good.replace(/"timeout": \d+/, '"timeout": 999'), /error: Codex skips our hooks/],
    [`// Ours.\n${good}`, /error: Codex drops all of .*line 1 has a comment/],
    [good.replace(/\n}\s*$/, ",\n}"), /error: Codex drops all of .*trailing comma/],
    [`\ufeff${good}`, /error: Codex drops all of .*byte order mark/],
    [good.replace("{", '{"version": 1,'), /error: Codex does not load our hooks.*unknown field `version`/],
  ]) {
    await assertUnjudgedAndExplained(host.write({ [HOOKS]: text }), explanation);
  }
  change(host.write({ [HOOKS]: good }), config, (text) => `features.hooks = false\n${text}`);
  await assertUnjudgedAndExplained(host, /error: `features\.hooks` in/);
});

test("Codex in a linked worktree takes the main checkout's hooks, also where git ignores .codex", async (t) => {
  const host = await Codex.start(t, { ...SUBFOLDER, ".gitignore": ".codex/\n" });
  for (const name of ["first", "second"]) host.git("worktree", "add", `../${name}`);
  host.init().write({ [`../first/${HOOKS}`]: host.read(HOOKS) });
  fs.rmSync(host.path(".codex"), { recursive: true });
  await assertUnjudgedAndExplained(host, /error: Codex does not read .*first\/\.codex/, "../first");
  assert.match(init(host, "../first"), /set up in .*project\/\.codex\/hooks\.json[\s\S]*git ignores/);
  await trustHooks(host, "../first");
  await assertJudged(host, "../first/web");

  await assertUnjudgedAndExplained(host, /error: Codex does not read .*init codex` there/, "../second");
  init(host, "../second");
  await assertJudged(host, "../second");
});

test("set up twice, Codex briefs the agent once, and judges once at the turn's end", async (t) => {
  const host = (await Codex.start(t)).init().init("--global");
  Object.assign(host.env, { COMMENT_JUDGE_WHEN: "turn", COMMENT_JUDGE_CACHE: "false" });
  await trustHooks(host);
  assert.deepEqual([(await edit(host)).text, host.model.judgeRequests.length], [CODE, 1]);
  const briefings = host.model.agentRequests[0].messages.filter(({ text }) => /^comment-judge/.test(text));
  assert.equal(briefings.length, 1);
});

test("a teammate who has not installed us is told so by Claude Code and Codex, and by doctor", async (t) => {
  const hint = /Install comment-judge, then run: comment-judge init/;
  const claude = (await Claude.start(t)).init();
  uninstall(claude);
  assert.match((await assertUnjudgedAndExplained(claude, /error: PreToolUse .*not installed/)).stdout, hint);

  const codex = (await Codex.start(t)).init();
  await trustHooks(codex);
  uninstall(codex);
  await assertUnjudgedAndExplained(codex, /error: PreToolUse .*not installed/);
  assert.match((await codex.askWithApprovals("Go", [])).hookMessages.join(), hint);
});

const usersFile = (host, name) => `${host.home}/.config/opencode/${name}`;

/** A plugin of the user's, which leaves a file once opencode has loaded it. */
function otherPlugin(host, name = "other") {
  const [folder, trace] = [path.join(host.base, name), path.join(host.base, `${name}.loaded`)];
  host.write({
    [`${folder}/package.json`]: JSON.stringify({ name, type: "module", exports: { "./server": "./server.js" } }),
    [`${folder}/server.js`]: `import fs from "node:fs";
      const mark = async () => fs.writeFileSync(${JSON.stringify(trace)}, "");
      export default { id: "${name}", server: () => mark().then(() => ({})), setup: mark };`,
  });
  return { folder, wasLoaded: () => fs.existsSync(trace) };
}

test("opencode 1 takes one list of the user's: init joins it, with our options, and keeps the others on", async (t) => {
  const host = await Opencode1.start(t, {}, { plugin: { model: "scripted/small" } });
  const other = otherPlugin(host);
  changeJson(host, usersFile(host, "opencode.jsonc"), { plugin: [other.folder] });
  await assertUnjudgedAndExplained(host, /error: opencode 1 takes the `plugin` list of .*init opencode --global/);
  fs.rmSync(`${other.folder}.loaded`);
  await assertJudged(host.init("--global"));
  assert.deepEqual([other.wasLoaded(), host.model.judgeRequests[0].body.model], [true, "small"]);
});

test("opencode 1 keeps the plugins of config.json, which opencode 2 does not read", async (t) => {
  const one = await Opencode1.start(t, {}, { plugin: false });
  const other = otherPlugin(one);
  changeJson(one, usersFile(one, "config.json"), { plugin: [other.folder] });
  await assertJudged(one.init("--global"));
  assert.ok(other.wasLoaded());

  const two = await Opencode2.start(t, {}, { plugin: false });
  two.init().write({ [usersFile(two, "config.json")]: two.read("opencode.json") });
  fs.rmSync(two.path("opencode.json"));
  await assertUnjudgedAndExplained(two, /error: opencode 2 does not read .*config\.json/);
  await assertJudged(two.init("--global"));
});

for (const Opencode of OPENCODES) {
  test(`${Opencode.title}: a project's entry keeps the model of the user's, also from a subfolder`, async (t) => {
    const host = await Opencode.start(t, SUBFOLDER, { plugin: { model: "scripted/{env:JUDGE}" } });
    host.env.JUDGE = "small";
    assert.match(await assertJudged(host.init(), "web/app"), /the judge is scripted\/small/);
    assert.equal(host.model.judgeRequests[0].body.model, "small");
  });

  test(`${Opencode.title}: a backslash in HOME does not spoil its settings`, async (t) => {
    const host = await Opencode.start(t, {}, { plugin: false });
    const odd = path.join(host.base, "ho\\me");
    host.init();
    fs.mkdirSync(odd);
    Object.assign(host.env, { HOME: odd, XDG_CONFIG_HOME: `${host.home}/.config` });
    const { status, stdout } = await doctor(host);
    assert.equal(status, 1);
    assert.match(stdout, /error: opencode cannot use \{env:HOME\}/);
    await assertUnjudgedAndExplained(host.init(), /error: .*opencode cannot load a path with a backslash/);
    const [spec] = JSON.parse(host.read("opencode.json")).plugin;
    fs.cpSync(spec, `${host.base}/comment-judge`, { recursive: true });
    await assertJudged(changeJson(host, "opencode.json", { plugin: [`${host.base}/comment-judge`] }));
  });
}

test("opencode 2: doctor fails for a teammate who has not installed us, and where the plugin is switched off", async (t) => {
  const host = (await Opencode2.start(t, {}, { plugin: false })).init();
  uninstall(host);
  await assertUnjudgedAndExplained(host, /error: .*which is missing; run `comment-judge init opencode`/);
  changeJson(host.init(), "opencode.json", { plugins: ["-comment-judge"] });
  await assertUnjudgedAndExplained(host, /error: `-comment-judge` in .* turns us off/);
});

test("opencode 1 loads the old plugin beside us, and init and doctor say so", async (t) => {
  const host = await Opencode1.start(t, {}, { plugin: false });
  const old = otherPlugin(host, "opencode-plugin-comment-judge");
  changeJson(host, usersFile(host, "opencode.json"), { plugin: [old.folder] });
  assert.match(init(host, "."), /to do: .* lists .*opencode-plugin-comment-judge as well as comment-judge/);
  assert.deepEqual([(await edit(host)).text, old.wasLoaded(), (await doctor(host)).status], [CODE, true, 1]);
});

test("opencode 2: doctor fails on a variable that its running service would not get", async (t) => {
  const { status, stdout } = await doctor(await Opencode2.start(t), ".", { COMMENT_JUDGE_BACKEND: "builtin" });
  assert.equal(status, 1);
  assert.match(stdout, /error: COMMENT_JUDGE_BACKEND does not reach opencode 2's service/);
});
