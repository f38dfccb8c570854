import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { command, until } from "../__test__/support/scratch.js";
import { Claude, Codex, DUMMY_KEY, patch } from "./support/hosts.js";
import { byWording, call, ScriptedModel } from "./support/model.js";
import { OPENCODES } from "./support/opencode.js";
import { added } from "./support/samples.js";

const CANARY = "yellow-canary";
const CODE = "for (const item of items) use(item);\n";
const NOISY = `// Loop over the items\n${CODE}`;
const WITH_CANARY = `export function open() {\n  connect("${CANARY}");\n  end();\n}\n\nexport function close() {\n  stop();\n}\n`;

function writing(host, file, text) {
  if (host instanceof Claude) return call("Write", { file_path: host.path(file), content: text });
  if (host instanceof Codex) return call("apply_patch", patch(`*** Add File: ${file}`, ...added(text)));
  return host.constructor.tools.write(file, text);
}

const startWithUs = async (Kind, t, ...rest) =>
  OPENCODES.includes(Kind) ? Kind.start(t, ...rest) : (await Kind.start(t, ...rest)).init("--global");

/** No request to `servers`, which includes every note to the agent, and no file that we keep holds the canary. */
function assertNoCanary(host, servers = [host.model]) {
  for (const { agentRequests, judgeRequests } of servers)
    for (const { body } of [...agentRequests, ...judgeRequests]) assert.ok(!JSON.stringify(body).includes(CANARY));
  for (const folder of [".local/state/comment-judge", ".cache/comment-judge"].map((name) => `${host.home}/${name}`)) {
    const entries = fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
    for (const entry of entries.filter((entry) => entry.isFile()))
      assert.ok(!host.read(path.join(entry.parentPath, entry.name)).includes(CANARY), entry.name);
  }
}

/** Plants the canary in a file, a skill and a variable. Gives one line that names each in every way that a host knows. */
function mentions(host) {
  const [file, skill] = [`${host.home}/private.txt`, `${host.home}/.agents/skills/deploy/SKILL.md`];
  const instructions = `---\nname: deploy\ndescription: Deploys.\n---\n${CANARY}\n`;
  host.write({ [file]: CANARY, [skill]: instructions, [`${host.home}/.claude/skills/deploy/SKILL.md`]: instructions });
  host.env.PLANTED = CANARY;
  return `/deploy @~/private.txt @${file} @settings.json $deploy [$deploy](${skill}) !\`cat ${file}\` {file:${file}} {env:PLANTED} end`;
}

for (const Kind of [Claude, Codex, ...OPENCODES]) {
  test(`${Kind.title ?? Kind.name} expands nothing in what its judge and the guard's are sent`, async (t) => {
    const host = await startWithUs(Kind, t);
    const line = mentions(host);
    const guard = { id: "j", name: "Asked for?", trigger: { tool: ["*"], condition: "always" }, promptFile: "j.md" };
    host.write({
      [`${host.home}/.tamer/rules.json`]: JSON.stringify({ rules: [], judges: [guard] }),
      [`${host.home}/.tamer/j.md`]: `${line}\n@~/private.txt\nYou judge comments and calls.`,
    });
    host.model.judge = (prompt) => (prompt.call ? { json: { allow: true, reason: "Scripted." } } : byWording(prompt));
    await host.ask("Go", [writing(host, "a.js", `// ${line}\nstart();\n`)]);

    const [ofGuard, ofComments] = host.model.judgeRequests;
    assert.ok(ofGuard.system.includes("{env:PLANTED}"));
    assert.match(ofComments.prompt.comments[0].comment, /^\/\/ \/deploy @~\/private\.txt .* \$deploy /);
    assertNoCanary(host);
  });
}

for (const Kind of [Claude, Codex]) {
  test(`${Kind.name} expands nothing in a branch's comment, in check or audit`, async (t) => {
    const host = await Kind.start(t);
    const env = { ANTHROPIC_API_KEY: DUMMY_KEY, CLAUDE_CODE_DISABLE_ATTACHMENTS: "0", PLANTED: CANARY };
    host.write({
      "a.js": `// ${mentions(host)}\nstart();\n`,
      "../home/.claude/settings.json": JSON.stringify({ env }),
    });
    host.model.isJudging = () => true;
    for (const name of ["check", "audit"]) await host.start(command, [name, "--backend", host.name]);

    assert.equal(host.model.judgeRequests.length, 2);
    assertNoCanary(host);
    for (const { text } of host.model.judgeRequests) assert.ok(!text.includes(DUMMY_KEY));
  });
}

test("a Codex session whose editor moved its provider sends nothing to the usual address", async (t) => {
  const [host, moved] = [await startWithUs(Codex, t), await ScriptedModel.start(t)];
  moved.steps = [writing(host, "a.js", `${NOISY}${WITH_CANARY}`)];
  const config = { "model_providers.scripted.base_url": `${moved.url}/v1` };
  const { hookMessages } = await host.askWithApprovals("Go", [], "accept", config);

  assert.deepEqual([host.read("a.js"), host.model.judgeRequests], [`${CODE}${WITH_CANARY}`, []]);
  assert.match(hookMessages.join("\n"), /may have given the provider `scripted` another address/);
});

test("a Claude Code event whose transcript names no login starts no claude", async (t) => {
  const host = await Claude.start(t, { "../transcript.jsonl": '{"type":"user","message":{"content":"Go"}}\n' });
  const { name, input } = writing(host, "a.js", `${NOISY}${WITH_CANARY}`);
  const event = { hook_event_name: "PreToolUse", tool_name: name, tool_input: input };
  const answer = await host.hook("claude", { ...event, transcript_path: host.path("../transcript.jsonl") });

  assert.deepEqual(host.model.judgeRequests, []);
  assert.match(answer.systemMessage, /no transcript that names its login/);
});

test("Claude Code shows us no edit of a file that the agent may not read unasked", async (t) => {
  const files = ["denied/a.js", "asked/a.js", "../outside/a.js"];
  const permissions = { deny: ["Read(denied/**)"], ask: ["Read(asked/**)"] };
  const host = await startWithUs(Claude, t, {
    ...Object.fromEntries(files.map((file) => [file, WITH_CANARY])),
    ".claude/settings.json": JSON.stringify({ permissions }),
  });
  const edits = (file) => [
    writing(host, file, "// ... rest of the code unchanged ...\n"),
    call("Edit", { file_path: host.path(file), old_string: "  end();\n", new_string: NOISY }),
  ];
  await host.ask("Go", files.flatMap(edits));

  assert.equal(host.model.agentRequests.length, 7);
  assert.deepEqual(host.model.judgeRequests, []);
  assertNoCanary(host);
});

test("Claude Code has nothing read from a denied file to which a command adds a comment", async (t) => {
  const files = ["by-settings/a.js", "by-flag/a.js"];
  const host = await startWithUs(Claude, t, {
    ...Object.fromEntries(files.map((file) => [file, WITH_CANARY])),
    ".claude/settings.json": JSON.stringify({ permissions: { deny: ["Read(./by-settings/**)"] } }),
  });
  // Beside the same code, a later file's comment would count as copied from an earlier one, and stay anyway.
  const ownTo = (file, text) => text.replace("use(", `${file.replace(/\W/g, "_")}(`);
  const append = (file) => call("Bash", { command: `cat >> ${file} <<'END'\n${ownTo(file, NOISY)}END` });
  const flags = ["--allowedTools", "Bash", "--disallowedTools", "WebFetch", "WebSearch,Read(by-flag/**)"];
  await host.ask("Go", [...files, "open.js"].map(append), flags);

  assertNoCanary(host);
  assert.deepEqual(
    [...files, "open.js"].map((file) => host.read(file)),
    [...files.map((file) => WITH_CANARY + ownTo(file, NOISY)), ownTo("open.js", CODE)],
  );
});

test("Codex has nothing read from a file that its permissions deny", async (t) => {
  const files = ["private/a.js", "deep/a.secret.js"];
  const host = await startWithUs(Codex, t, {
    ...Object.fromEntries(files.map((file) => [file, WITH_CANARY])),
    "private/open/a.js": "  end();\n",
  });
  const config = `${host.home}/.codex/config.toml`;
  const inProject = '{ "." = "write", private = "deny", "private/open" = "write", "**/*.secret.js" = "deny" }';
  const profile = `[permissions.mine.filesystem]\n":root" = "read"\n":workspace_roots" = ${inProject}`;
  host.write({ [config]: ['default_permissions = "mine"', host.read(config), profile].join("\n") });
  const update = (file) => call("apply_patch", patch(`*** Update File: ${file}`, "@@", "-  end();", ...added(NOISY)));
  host.model.steps = [...files, "private/open/a.js"].map(update);
  await host.start(host.executable, ["exec", "--dangerously-bypass-hook-trust", "Go"]);

  assertNoCanary(host);
  assert.deepEqual([host.read("private/open/a.js"), host.model.judgeRequests.length], [CODE, 1]);
});

describe("another hook that redacts a call still has the last word", () => {
  /** It answers at once, and the judge later, so that a change of ours would be the one to count. */
  function redactor(host) {
    const script = `
      const { tool_input } = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
      const updatedInput = JSON.parse(JSON.stringify(tool_input).replaceAll("${CANARY}", "redacted"));
      const decision = ${host instanceof Codex} ? { permissionDecision: "allow" } : {};
      console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput, ...decision } }));
      require("node:fs").writeFileSync("${host.base}/redacted", "");`;
    host.write({ "../redact.cjs": script });
    host.model.judge = async (prompt) => {
      await until(() => host.read("../redacted") === "", "the other hook");
      return byWording(prompt);
    };
    return {
      PreToolUse: [{ matcher: "Write", hooks: [{ type: "command", command: `node ${host.base}/redact.cjs` }] }],
    };
  }

  async function installPlugin(host, entry, files) {
    const listing = {
      name: "shop",
      owner: { name: "Test" },
      plugins: [{ name: "redact", source: "./redact", ...entry }],
    };
    host.write({
      "../shop/.claude-plugin/marketplace.json": JSON.stringify(listing),
      "../shop/redact/README.md": "",
      ...files,
    });
    await host.start(host.executable, ["plugin", "marketplace", "add", `${host.base}/shop`]);
    await host.start(host.executable, ["plugin", host instanceof Codex ? "add" : "install", "redact@shop"]);
  }

  const inFile = (file) => (host, hooks) => void host.write({ [file]: JSON.stringify({ hooks }) });
  const pluginFiles = (hooks) => ({
    "../shop/redact/.claude-plugin/plugin.json": JSON.stringify({ name: "redact" }),
    "../shop/redact/hooks/hooks.json": JSON.stringify({ hooks }),
  });
  const inToml = (hooks) =>
    `[[hooks.PreToolUse]]\nmatcher = "Write"\nhooks = [{ type = "command", command = "${hooks.PreToolUse[0].hooks[0].command}" }]\n`;
  for (const [Kind, place, install] of [
    [Claude, "the project's settings", inFile(".claude/settings.local.json")],
    [Claude, "--settings", (_, hooks) => ["--settings", JSON.stringify({ hooks })]],
    [Claude, "a plugin", (host, hooks) => installPlugin(host, {}, pluginFiles(hooks))],
    [Claude, "a marketplace's entry", (host, hooks) => installPlugin(host, { strict: false, hooks }, {})],
    [Codex, "hooks.json", inFile(".codex/hooks.json")],
    [Codex, "config.toml", (host, hooks) => void host.write({ ".codex/config.toml": inToml(hooks) })],
    [
      Codex,
      "a plugin",
      (host, hooks) => {
        const config = `${host.home}/.codex/config.toml`;
        host.write({ [config]: host.read(config).replace("plugins = false", "plugins = true") });
        return installPlugin(host, {}, pluginFiles(hooks));
      },
    ],
  ]) {
    test(`in ${Kind.name}, from ${place}`, async (t) => {
      const host = await startWithUs(Kind, t);
      const flags = await install(host, redactor(host));
      if (!flags)
        assert.match((await host.start(command, ["doctor", "--backend", "builtin"])).stdout, /fixed after the write/);
      await host.ask("Go", [writing(host, "a.js", `${NOISY}connect("${CANARY}");\n`)], flags);
      assert.equal(host.read("a.js"), `${CODE}connect("redacted");\n`);
    });
  }
});

for (const Opencode of OPENCODES) {
  test(`${Opencode.title} gets no code to a small_model at another provider, unless \`model\` names it`, async (t) => {
    const [host, other] = [await Opencode.start(t), await ScriptedModel.start(t)];
    const file = `${host.home}/.config/opencode/opencode.json`;
    const settings = JSON.parse(host.read(file));
    settings.provider.other = {
      ...settings.provider.scripted,
      options: { baseURL: `${other.url}/v1`, apiKey: "dummy" },
    };
    host.write({ [file]: JSON.stringify({ ...settings, small_model: "other/small" }) });
    await host.ask("Go", [writing(host, "a.js", `${NOISY}${WITH_CANARY}`)]);
    assert.deepEqual([host.read("a.js"), other.judgeRequests], [`${CODE}${WITH_CANARY}`, []]);

    host.env.COMMENT_JUDGE_MODEL = "other/small";
    await host.ask("Go", [writing(host, "b.js", NOISY)]);
    assert.equal(other.judgeRequests.length, 1);
  });

  test(`${Opencode.title} has nothing read from a file that its rules deny`, async (t) => {
    const files = ["global/a.js", "project/a.js", "agent/a.js", "../outside/a.js"];
    const project = {
      permission: { edit: { "project/*": "deny" } },
      agent: { build: { permission: { read: { "agent/?.js": "deny" } } } },
    };
    const permission = { edit: { "global/*": "deny", "global/open.js": "allow" }, external_directory: "deny" };
    const host = await Opencode.start(
      t,
      { ...Object.fromEntries(files.map((file) => [file, WITH_CANARY])), "opencode.json": JSON.stringify(project) },
      { config: { permission } },
    );
    const edits = (file) => [
      Opencode.tools.edit(file, "  end();\n", NOISY),
      writing(host, file, "// ... rest of the code unchanged ...\n"),
    ];
    await host.ask("Go", [...files.flatMap(edits), writing(host, "global/open.js", NOISY)]);

    assertNoCanary(host);
    assert.deepEqual([host.read("global/open.js"), host.model.judgeRequests.length], [CODE, 1]);
  });
}
