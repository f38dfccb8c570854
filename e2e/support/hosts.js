import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { checkout, Scratch, until } from "../../__test__/support/scratch.js";
import { ScriptedModel } from "./model.js";

const modules = path.join(checkout, "e2e/node_modules");
const platform = `${process.platform}-${process.arch}`;
const codexVendor = path.join(modules, `@openai/codex-${platform}/vendor`);
const executables = {
  opencode: path.join(modules, `opencode-${platform}/bin/opencode`),
  claude: path.join(modules, `@anthropic-ai/claude-code-${platform}/claude`),
  codex: path.join(codexVendor, fs.readdirSync(codexVendor)[0], "bin/codex"),
};
export const DUMMY_KEY = "dummy-key-for-the-scripted-model";

/** A scratch project whose PATH holds the hosts from npm, node, git and the system's tools, but no other client. */
class Host extends Scratch {
  static async start(test, files = {}, options = {}) {
    const host = new this(files);
    const bin = path.join(host.base, "bin");
    const git = process.env.PATH.split(path.delimiter)
      .map((folder) => path.join(folder, "git"))
      .find(fs.existsSync);
    fs.mkdirSync(bin);
    for (const [name, target] of Object.entries({ ...executables, git, node: process.execPath }))
      fs.symlinkSync(target, path.join(bin, name));
    host.env.PATH = [bin, path.join(path.dirname(executables.codex), "../codex-path"), "/usr/bin", "/bin"].join(
      path.delimiter,
    );
    host.model = await ScriptedModel.start(test);
    host.configure(options);
    return host;
  }

  /** Sets the host up as a user would. */
  init(...flags) {
    const { status, stderr } = this.run(["init", this.name, ...flags]);
    if (status !== 0) throw new Error(`init failed: ${stderr}`);
    return this;
  }

  /** One run of the host, in which the agent takes `steps`. */
  ask(prompt, steps = [], flags = []) {
    this.model.steps = steps;
    return this.start(executables[this.name], this.args(prompt, flags));
  }
}

export class Opencode extends Host {
  name = "opencode";

  /** `plugin` is the plugin's options, or `false` to leave adding it to `init`. A model named gpt-5 gets `apply_patch`. */
  configure({ plugin = {}, model = "agent", config = {} }) {
    for (const what of ["MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"])
      this.env[`OPENCODE_DISABLE_${what}`] = "1";
    this.env.PWD = this.dir;
    const models = Object.fromEntries(
      ["agent", "gpt-5", "small", "other"].map((name) => [name, { name, tool_call: true }]),
    );
    const provider = {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: `${this.model.url}/v1`, apiKey: DUMMY_KEY },
      models,
    };
    const settings = {
      provider: { scripted: provider },
      model: `scripted/${model}`,
      share: "disabled",
      snapshot: false,
      formatter: false,
      lsp: false,
      ...config,
    };
    if (plugin) settings.plugin = [[checkout, plugin], ...(config.plugin ?? [])];
    const folder = path.join(this.home, ".config/opencode");
    this.write({ [`${folder}/opencode.json`]: JSON.stringify(settings) });
    this.stayOffline(folder);
  }

  /** opencode installs its plugin package into each of its folders that does not seem to have it. */
  stayOffline(folder) {
    const dependencies = { "@opencode-ai/plugin": "1.19.5" };
    this.write({
      [`${folder}/package.json`]: JSON.stringify({ dependencies }),
      [`${folder}/package-lock.json`]: JSON.stringify({ packages: { "": { dependencies } } }),
      [`${folder}/node_modules/.keep`]: "",
    });
  }

  args(prompt, flags) {
    return ["run", "--print-logs", "--title", "test", ...flags, ...(prompt ? [prompt] : [])];
  }

  /** A server that lasts for the test, and `api(method, route, body)` to call it. */
  async serve(test) {
    const server = this.start(
      executables.opencode,
      ["serve", "--print-logs", "--hostname", "127.0.0.1", "--port", "0"],
      { timeout: 600_000 },
    );
    test.after(() => {
      server.child.kill("SIGKILL");
      return server;
    });
    const [url] = await until(() => server.output.stdout.match(/http:\/\/127\.0\.0\.1:\d+/), "opencode to listen");
    const api = async (method, route, body) => {
      const response = await fetch(url + route, {
        method,
        headers: { "content-type": "application/json" },
        body: body && JSON.stringify(body),
      });
      const text = await response.text();
      if (!response.ok) throw new Error(`${method} ${route}: ${text}`);
      return text && JSON.parse(text);
    };
    /** A new session. Its `say` ends when the turn does. */
    const session = async () => {
      const { id } = await api("POST", "/session", { title: "test" });
      const say = (text, steps = []) => {
        this.model.steps = steps;
        return api("POST", `/session/${id}/message`, { parts: [{ type: "text", text }] });
      };
      return { id, say, children: () => api("GET", `/session/${id}/children`) };
    };
    return { api, session, server };
  }

  /** The child sessions in opencode's database. */
  async children() {
    const { stdout } = await this.start(executables.opencode, [
      "db",
      "select id from session where parent_id is not null",
      "--format",
      "json",
    ]);
    return JSON.parse(stdout);
  }
}

export class Claude extends Host {
  name = "claude";

  configure() {
    Object.assign(this.env, {
      ANTHROPIC_BASE_URL: this.model.url,
      ANTHROPIC_API_KEY: DUMMY_KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_MAX_RETRIES: "0",
    });
  }

  args(prompt, flags) {
    const mode = flags.includes("--permission-mode") ? [] : ["--permission-mode", "acceptEdits"];
    return ["-p", prompt, "--output-format", "stream-json", "--verbose", ...mode, ...flags];
  }
}

export class Codex extends Host {
  name = "codex";

  configure() {
    this.env.SCRIPTED_KEY = DUMMY_KEY;
    const config = [
      'model = "gpt-5.5"',
      'model_provider = "scripted"',
      "check_for_update_on_startup = false",
      "analytics.enabled = false",
      "features.plugins = false",
      "[model_providers.scripted]",
      'name = "scripted"',
      `base_url = "${this.model.url}/v1"`,
      'env_key = "SCRIPTED_KEY"',
      'wire_api = "responses"',
      "request_max_retries = 0",
      "stream_max_retries = 0",
      `[projects.${JSON.stringify(this.dir)}]`,
      'trust_level = "trusted"',
    ];
    this.write({ [`${this.home}/.codex/config.toml`]: config.join("\n") });
  }

  /** One turn through the app server, which unlike `exec` can ask the user. Gives how often it asked, and the changes it showed. */
  async askWithApprovals(prompt, steps, decision) {
    this.model.steps = steps;
    const server = spawn(executables.codex, ["app-server"], {
      cwd: this.dir,
      env: this.env,
      stdio: ["pipe", "pipe", "ignore"],
      timeout: 60_000,
    });
    const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
    const seen = { asked: 0, shown: [] };
    send({ id: "hello", method: "initialize", params: { clientInfo: { name: "test", version: "1" } } });
    for await (const line of createInterface(server.stdout)) {
      const { id, method, params, result, error } = JSON.parse(line);
      if (error) throw new Error(error.message);
      if (id === "hello") {
        const thread = {
          cwd: this.dir,
          approvalPolicy: "on-request",
          sandbox: "read-only",
          config: { bypass_hook_trust: true },
        };
        send({ id: "thread", method: "thread/start", params: thread });
      } else if (id === "thread") {
        send({
          id: "turn",
          method: "turn/start",
          params: { threadId: result.thread.id, input: [{ type: "text", text: prompt }] },
        });
      } else if (method === "item/started" && params.item.type === "fileChange") {
        seen.shown.push(...params.item.changes.map((change) => change.diff));
      } else if (method === "item/fileChange/requestApproval") {
        seen.asked++;
        send({ id, result: { decision } });
      } else if (method === "turn/completed") {
        server.stdin.end();
      }
    }
    return seen;
  }

  /** `--resume` among the flags continues the last session. */
  args(prompt, flags) {
    const sandbox = flags.includes("-s") ? [] : ["-s", "workspace-write"];
    const resume = flags.includes("--resume") ? ["resume", "--last"] : [];
    return [
      "exec",
      "--dangerously-bypass-hook-trust",
      ...sandbox,
      ...flags.filter((flag) => flag !== "--resume"),
      ...resume,
      prompt,
    ];
  }
}

export const patch = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");
