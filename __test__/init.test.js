import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { command, Scratch } from "./support/scratch.js";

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
  fs.copyFileSync(command, packaged);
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
    ["1.14.48", 1, /error: opencode 1\.14\.48 is too old/],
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
