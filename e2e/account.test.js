import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { command, Scratch } from "../__test__/support/scratch.js";
import { Claude, Codex, DUMMY_KEY, patch } from "./support/hosts.js";
import { byWording, call, ScriptedModel } from "./support/model.js";
import { OPENCODES } from "./support/opencode.js";
import { added } from "./support/samples.js";

const CODE = "for (const item of items) use(item);\n";
const NOISY = `// Loop over the items\n${CODE}`;
const GUARD_JUDGE = { id: "j", name: "Asked for?", trigger: { tool: ["*"], condition: "always" }, status: "active" };

const credentials = (requests) =>
  requests.map(({ headers }) => [headers.authorization, headers["x-api-key"]].filter(Boolean).join(" and "));

/** The judge's one request went to `server`, with the credential that the agent's did. */
function assertJudgedAt(server, credential) {
  assert.deepEqual(credentials([server.agentRequests[0], ...server.judgeRequests]), [credential, credential]);
}

function addGuardJudge(host, ...servers) {
  host.write({ [`${host.home}/.tamer/rules.json`]: JSON.stringify({ rules: [], judges: [GUARD_JUDGE] }) });
  for (const server of servers) {
    server.isJudging = ({ system }) => system.includes("You guard a coding agent");
    server.judge = () => ({ json: { allow: true, reason: "Scripted." } });
  }
}

describe("Codex", () => {
  const add = (file, text = NOISY) => call("apply_patch", patch(`*** Add File: ${file}`, ...added(text)));
  const provider = (name, server) =>
    `[model_providers.${name}]\nname = "${name}"\nbase_url = "${server.url}/v1"\nenv_key = "OTHER_KEY"\n`;

  /** `host.model` is the default provider, and `other` a second server on which the agent adds a.js. */
  async function codex(t) {
    const [host, other] = [(await Codex.start(t)).init("--global"), await ScriptedModel.start(t)];
    host.env.OTHER_KEY = "dummy-other-key";
    other.steps = [add("a.js")];
    const file = (name) => `${host.home}/.codex/${name}`;
    const edit = (name, change) => host.write({ [file(name)]: change(host.read(file(name)) ?? "") });
    return { host, other, edit };
  }

  for (const [way, flags] of Object.entries({
    "--profile": ({ other, edit }) => {
      edit("work.config.toml", () => `model_provider = "other"\n${provider("other", other)}`);
      return ["--profile", "work"];
    },
    "a profile that moves the default provider, without a transcript": ({ other, edit }) => {
      edit("work.config.toml", () => provider("scripted", other));
      return ["--ephemeral", "-pwork"];
    },
    "-c model_provider": ({ other, edit }) => {
      edit("config.toml", (text) => `${text}\n${provider("other", other)}`);
      return ["-c", "model_provider=other"];
    },
    "-c for the default provider's address and key": ({ other }) =>
      [`base_url="${other.url}/v1"`, "env_key=OTHER_KEY"].map((field) => `--config=model_providers.scripted.${field}`),
  })) {
    test(`under ${way}, the judge goes where the agent does`, async (t) => {
      const { host, other, edit } = await codex(t);
      await host.ask("Go", [], flags({ other, edit }));
      assertJudgedAt(other, "Bearer dummy-other-key");
      assert.deepEqual([host.read("a.js"), host.model.judgeRequests], [CODE, []]);
    });
  }

  test("under --oss, the guard's judge stays local too, on the session's model", async (t) => {
    const { host, other } = await codex(t);
    host.env.CODEX_OSS_BASE_URL = `${other.url}/v1`;
    addGuardJudge(host, host.model, other);
    other.steps = [call("exec_command", { cmd: "touch made" })];
    await host.ask("Go", [], ["--oss", "--local-provider", "lmstudio", "-m", "local"]);
    assertJudgedAt(other, "");
    assert.deepEqual(
      [other.judgeRequests[0].body.model, host.read("made"), host.model.judgeRequests],
      ["local", "", []],
    );
  });

  test("with Codex as the `backend`, a server's session is judged with its stored key, unless a profile could have changed its provider", async (t) => {
    const { host, other, edit } = await codex(t);
    edit("config.toml", (text) => text.replace(/env_key.*/, "requires_openai_auth = true"));
    edit("auth.json", () => JSON.stringify({ OPENAI_API_KEY: "dummy-stored-key" }));
    host.env.COMMENT_JUDGE_BACKEND = "codex";
    host.env.CODEX_API_KEY = "dummy-key-that-only-exec-reads";
    await host.askWithApprovals("Go", [add("a.js")], "accept");
    assertJudgedAt(host.model, "Bearer dummy-stored-key");

    edit("work.config.toml", () => provider("scripted", other));
    host.env.COMMENT_JUDGE_LOG = `${host.base}/log`;
    await host.askWithApprovals("Go", [add("b.js")], "accept");
    assert.deepEqual([host.model.judgeRequests.length, other.judgeRequests.length], [1, 0]);
    assert.deepEqual([host.read("b.js"), JSON.parse(host.read("../log")).judge], [CODE, "builtin"]);
  });

  test("Codex's own terminal is judged by a model, though it runs in a background server", async (t) => {
    const { host, edit } = await codex(t);
    edit("config.toml", (text) => text.replace(/^model = .*/, ""));
    const trust = ({ key, currentHash }) => `[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"`;
    const trusted = (await host.listHooks(".")).map(trust);
    edit("config.toml", (text) => [text, ...trusted].join("\n"));
    host.model.steps = [call("exec", `await tools.apply_patch(${JSON.stringify(add("a.js").input)})`)];
    try {
      await host.inTerminal(["Go"], () => host.read("a.js"));
    } finally {
      await host.stopBackgroundServer();
    }
    assertJudgedAt(host.model, `Bearer ${DUMMY_KEY}`);
  });

  test("on the default model the judge gets no tool, and starts no MCP server, whatever its name", async (t) => {
    const { host, edit } = await codex(t);
    const server = `[mcp_servers."docs.internal"]\ncommand = "touch"\nargs = ["${host.base}/started"]\n`;
    edit("config.toml", (text) => `${text.replace(/^model = .*/, "")}\n${server}`);
    const { stdout } = await host.write({ "a.js": NOISY }).start(command, ["check", "--backend", "codex"]);
    assert.match(stdout, /It restates the code/);
    const [{ tools, body, bytes }] = host.model.judgeRequests;
    t.diagnostic(`${body.model}: ${bytes} bytes`);
    assert.notEqual(body.model, "gpt-5.5");
    assert.deepEqual([tools.filter((tool) => tool !== "request_user_input"), host.read("../started")], [[], undefined]);
  });
});

describe("Claude Code", () => {
  const STORED = "Bearer dummy-stored-login";
  const write = (host, file) => call("Write", { file_path: host.path(file), content: NOISY });

  /** The user has logged in, and has declined the API key that their shell holds. */
  async function claude(t, settings = {}) {
    const host = await Claude.start(t);
    const login = { accessToken: "dummy-stored-login", expiresAt: 4e12, scopes: ["user:inference"] };
    const id = "00000000-0000-4000-8000-000000000001";
    const state = {
      hasCompletedOnboarding: true,
      projects: { [host.dir]: { hasTrustDialogAccepted: true } },
      oauthAccount: { accountUuid: id, organizationUuid: id, emailAddress: "user@example.com" },
      customApiKeyResponses: { approved: [], rejected: [DUMMY_KEY.slice(-20)] },
    };
    host.write({
      [`${host.home}/.claude/.credentials.json`]: JSON.stringify({ claudeAiOauth: login }),
      [`${host.home}/.claude.json`]: JSON.stringify(state),
      [`${host.home}/.claude/settings.json`]: JSON.stringify(settings),
    });
    return host.init("--global");
  }

  test("a declined API key is not sent, from a session or from the terminal", async (t) => {
    const host = await claude(t);
    host.model.steps = [write(host, "a.js")];
    // Only a session in a terminal heeds the user's answer.
    await host.inTerminal(["--permission-mode", "acceptEdits", "Go"], () => host.read("a.js"));
    assertJudgedAt(host.model, STORED);

    await host.write({ "b.js": NOISY }).start(command, ["check", "--backend", "claude"]);
    assert.deepEqual(credentials(host.model.judgeRequests), [STORED, STORED]);
  });

  test("claude -p uses that key all the same, so its judge does, under the name that modelOverrides gives", async (t) => {
    const host = await claude(t, { modelOverrides: { "claude-haiku-4-5-20251001": "our-deployment" } });
    host.write({
      "../home/.config/comment-judge/config.toml":
        '[models]\nclaude = "claude-haiku-4-5-20251001"\ncodex = "gpt-5-mini"',
    });
    await host.ask("Go", [write(host, "a.js")]);
    assertJudgedAt(host.model, DUMMY_KEY);
    assert.equal(host.model.judgeRequests[0].body.model, "our-deployment");
  });

  test("under CLAUDE_CODE_OAUTH_TOKEN the stored login is not used: the built-in judge answers, and says why once", async (t) => {
    const host = await claude(t);
    Object.assign(host.env, { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: "dummy-oauth-token" });
    const { stdout } = await host.ask("Go", [write(host, "a.js"), write(host, "b.js")]);
    assert.deepEqual([host.read("a.js"), host.read("b.js"), host.model.judgeRequests], [CODE, CODE, []]);
    const warnings = stdout
      .split("\n")
      .filter((line) => /CLAUDE_CODE_OAUTH_TOKEN; the built-in judge answers/.test(line));
    assert.equal(warnings.length, 1, stdout);

    addGuardJudge(host, host.model);
    await host.ask("Go", [write(host, "c.js")]);
    assert.deepEqual([host.read("c.js"), host.model.judgeRequests], [undefined, []]);
    assert.match(host.model.told, /failed: .*CLAUDE_CODE_OAUTH_TOKEN/);
  });

  test("a session that is resumed under that token does not go back to its first login", async (t) => {
    const host = await claude(t);
    delete host.env.ANTHROPIC_API_KEY;
    await host.ask("Go", [write(host, "a.js")]);
    host.env.CLAUDE_CODE_OAUTH_TOKEN = "dummy-oauth-token";
    await host.ask("Go on", [write(host, "b.js")], ["--continue"]);
    assert.deepEqual(credentials(host.model.agentRequests.slice(-1)), ["Bearer dummy-oauth-token"]);
    assertJudgedAt(host.model, STORED);
  });

  for (const [way, settings, flags, credential] of [
    ["that token in the settings", { env: { CLAUDE_CODE_OAUTH_TOKEN: "dummy-token" } }, [], "Bearer dummy-token"],
    [
      "a key helper from --settings",
      { apiKeyHelper: "echo dummy-unused" },
      ["--settings", JSON.stringify({ apiKeyHelper: "echo dummy-flag" })],
      "Bearer dummy-flag and dummy-flag",
    ],
  ]) {
    test(`${way} reaches the judge`, async (t) => {
      const host = await claude(t, settings);
      delete host.env.ANTHROPIC_API_KEY;
      await host.ask("Go", [write(host, "a.js")], flags);
      assertJudgedAt(host.model, credential);
    });
  }
});

for (const Opencode of OPENCODES) {
  test(`${Opencode.title} judges with the small model of the session's provider, until that fails`, async (t) => {
    const host = await Opencode.start(t);
    const other = await ScriptedModel.start(t);
    const file = `${host.home}/.config/opencode/opencode.json`;
    const settings = JSON.parse(host.read(file));
    const { scripted } = settings.provider;
    scripted.models.small.family = "claude-haiku";
    settings.provider.another = {
      ...scripted,
      options: { baseURL: `${other.url}/v1`, apiKey: "dummy-other-key" },
      models: { flash: { name: "flash", family: "gemini-flash" } },
    };
    host.write({ [file]: JSON.stringify(settings) });
    host.model.judge = (prompt, { body }) =>
      body.model === "small" && prompt.comments[0].path !== "a.js"
        ? { status: 403, text: "not in your plan" }
        : byWording(prompt);
    const files = ["a.js", "b.js", "c.js"];
    await host.ask(
      "Go",
      files.map((name) => Opencode.tools.write(name, NOISY)),
    );

    const { judgeRequests } = host.model;
    assert.deepEqual(
      judgeRequests.map(({ body }) => body.model),
      ["small", "small", "agent", "agent"],
    );
    assert.deepEqual([...new Set(credentials(judgeRequests)), other.judgeRequests], [`Bearer ${DUMMY_KEY}`, []]);
    assert.deepEqual(
      files.map((name) => host.read(name)),
      [CODE, CODE, CODE],
    );
  });
}

// Here, where the tests have a network of their own, Ollama's port is free.
test("at Ollama's port, each request leaves room in 4,096 tokens, and one is sent at a time", async (t) => {
  const server = await ScriptedModel.start(t, 11434);
  let [open, mostOpen] = [0, 0];
  server.judge = async (prompt) => {
    mostOpen = Math.max(mostOpen, ++open);
    await new Promise((resolve) => setTimeout(resolve, 30));
    open--;
    return byWording(prompt);
  };
  const block = (_, n) => `// Set the value ${n}\nlet value${n} = compute(${"argument, ".repeat(12)}${n});\n`;
  const scratch = new Scratch().write({ "a.js": Array.from({ length: 45 }, block).join("") });
  const { status } = await scratch.start(command, ["check", "--backend", "openai", "--endpoint", `${server.url}/v1`]);

  assert.deepEqual([status, new Set(server.judged).size, mostOpen], [1, 45, 1]);
  for (const { system, text } of server.judgeRequests) assert.ok(system.length + text.length < 3 * 3500);
});
