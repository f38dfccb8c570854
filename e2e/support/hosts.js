import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { checkout, Scratch, until } from "../../__test__/support/scratch.js";
import { call, ScriptedModel } from "./model.js";

const modules = path.join(checkout, "e2e/node_modules");
const platform = `${process.platform}-${process.arch}`;
const codexVendor = path.join(modules, `@openai/codex-${platform}/vendor`);
export const executables = {
  opencode: path.join(modules, `opencode-${platform}/bin/opencode`),
  opencode2: path.join(modules, `@opencode/cli-${platform}/bin/opencode`),
  claude: path.join(modules, `@anthropic-ai/claude-code-${platform}/claude`),
  codex: path.join(codexVendor, fs.readdirSync(codexVendor)[0], "bin/codex"),
  copilot: path.join(modules, `@github/copilot-${platform}/copilot`),
  pi: path.join(modules, "@earendil-works/pi-coding-agent/dist/bundle/cli.js"),
  gemini: path.join(modules, "@google/gemini-cli/bundle/gemini.js"),
};
/** `npm test` installs it where its own Node is too old for pi. */
const NEWER_NODE = path.join(checkout, "target/newer-node/bin/node");
export const DUMMY_KEY = "dummy-key-for-the-scripted-model";

/** A scratch project whose PATH holds the hosts from npm, node, git and the system's tools, but no other client. */
export class Host extends Scratch {
  node = process.execPath;

  static async start(test, files = {}, options = {}) {
    const host = new this(files);
    const bin = path.join(host.base, "bin");
    const git = process.env.PATH.split(path.delimiter)
      .map((folder) => path.join(folder, "git"))
      .find(fs.existsSync);
    fs.mkdirSync(bin);
    const programs = { [host.name]: host.executable, git, node: host.node };
    for (const [name, target] of Object.entries(programs)) fs.symlinkSync(target, path.join(bin, name));
    host.env.PATH = [bin, path.join(path.dirname(executables.codex), "../codex-path"), "/usr/bin", "/bin"].join(
      path.delimiter,
    );
    // The scripted judge knows the tests' comments, so it must be the one to see them.
    host.env.COMMENT_JUDGE_TRIAGE = "false";
    host.model = await ScriptedModel.start(test);
    host.configure(options);
    return host;
  }

  get executable() {
    return executables[this.name];
  }

  /** For a host whose default is the built-in judge. */
  useScriptedJudge() {}

  /** Sets the host up as a user would. */
  init(...flags) {
    const { status, stderr } = this.run(["init", this.name, ...flags]);
    if (status !== 0) throw new Error(`init failed: ${stderr}`);
    return this;
  }

  /** One run of the host, in which the agent takes `steps`. */
  ask(prompt, steps = [], flags = []) {
    this.model.steps = steps;
    return this.start(this.executable, this.args(prompt, flags));
  }

  /** `say(text, steps)` is one turn of one session, and gives what the host printed. */
  async session() {
    let turns = 0;
    const say = async (text, steps = []) => {
      const { stdout, stderr } = await this.ask(text, steps, this.flagsForTurn(turns++ > 0));
      return stdout + stderr;
    };
    return { say };
  }

  /** Runs the host as a person at a terminal does, until `isDone()`. */
  async inTerminal(args, isDone) {
    const session = spawn("python3", ["-c", "import pty, sys; pty.spawn(sys.argv[1:])", this.name, ...args], {
      cwd: this.dir,
      env: { ...this.env, TERM: "xterm" },
      stdio: ["pipe", "ignore", "ignore"],
    });
    try {
      await until(isDone, "the session in the terminal");
    } finally {
      session.kill();
      await once(session, "exit");
    }
  }
}

export class Claude extends Host {
  static title = "Claude Code";
  name = "claude";
  tools = {
    write: (file, content) => call("Write", { file_path: this.path(file), content }),
    edit: (file, old_string, new_string) => call("Edit", { file_path: this.path(file), old_string, new_string }),
    read: (file) => call("Read", { file_path: this.path(file) }),
    shell: (command) => call("Bash", { command }),
  };
  flagsForTurn = (isLater) => [...(isLater ? ["--continue"] : []), "--allowedTools", "Bash"];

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
  static title = "Codex";
  name = "codex";
  tools = {
    write: (file, text) => call("apply_patch", patch(`*** Add File: ${file}`, ...marked("+", text))),
    edit: (file, old, text) =>
      call("apply_patch", patch(`*** Update File: ${file}`, "@@", ...marked("-", old), ...marked("+", text))),
    read: (file) => call("exec_command", { cmd: `cat ${file}` }),
    shell: (cmd) => call("exec_command", { cmd }),
  };
  flagsForTurn = (isLater) => (isLater ? ["--resume"] : []);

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

  /** The app server answers first with the id "hello". */
  #appServer() {
    const server = spawn(executables.codex, ["app-server"], {
      cwd: this.dir,
      env: this.env,
      stdio: ["pipe", "pipe", "ignore"],
      timeout: 60_000,
    });
    const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
    async function* read() {
      for await (const line of createInterface(server.stdout)) {
        const message = JSON.parse(line);
        if (message.error) throw new Error(message.error.message);
        yield message;
      }
    }
    send({ id: "hello", method: "initialize", params: { clientInfo: { name: "test", version: "1" } } });
    return { send, messages: read(), end: () => server.stdin.end() };
  }

  /** Also ends the server's updater, which `stop` leaves running. */
  async stopBackgroundServer() {
    const updater = this.read(`${this.home}/.codex/app-server-daemon/daemon-updater.pid`);
    await this.start(this.executable, ["app-server", "daemon", "stop"]);
    if (updater) process.kill(JSON.parse(updater).pid);
  }

  async listHooks(cwd) {
    const { send, messages, end } = this.#appServer();
    send({ id: "hooks", method: "hooks/list", params: { cwds: [this.path(cwd)] } });
    let hooks;
    for await (const { id, result } of messages) {
      if (id !== "hooks") continue;
      hooks = result.data[0].hooks;
      end();
    }
    return hooks;
  }

  /** One turn through the app server, which unlike `exec` can ask the user. Gives how often it asked, and what it showed. */
  async askWithApprovals(prompt, steps, decision, config = {}) {
    this.model.steps = steps;
    const { send, messages, end } = this.#appServer();
    const seen = { asked: 0, shown: [], hookMessages: [] };
    for await (const { id, method, params, result } of messages) {
      if (id === "hello") {
        const thread = {
          cwd: this.dir,
          approvalPolicy: "on-request",
          sandbox: "read-only",
          config: { bypass_hook_trust: true, ...config },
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
      } else if (method === "hook/completed") {
        seen.hookMessages.push(...params.run.entries.map((entry) => entry.text));
      } else if (method === "turn/completed") {
        end();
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

export class Copilot extends Host {
  static title = "Copilot CLI";
  name = "copilot";
  tools = {
    write: (file, file_text) => call("create", { path: this.path(file), file_text }),
    edit: (file, old_str, new_str) => call("edit", { path: this.path(file), old_str, new_str }),
    read: (file) => call("view", { path: this.path(file) }),
    shell: (command) => call("bash", { command, description: "A step" }),
  };
  flagsForTurn = (isLater) => (isLater ? ["--continue"] : []);

  useScriptedJudge() {
    const endpoint = `${this.model.url}/v1`;
    Object.assign(this.env, { COMMENT_JUDGE_BACKEND: "openai", COMMENT_JUDGE_ENDPOINT: endpoint });
  }

  configure({ model = "claude-sonnet-4.5", trusted = true }) {
    Object.assign(this.env, {
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_BASE_URL: `${this.model.url}/v1`,
      COPILOT_PROVIDER_API_KEY: DUMMY_KEY,
      COPILOT_MODEL: model,
      // It unpacks itself at its first start, which takes seconds.
      XDG_CACHE_HOME: path.join(checkout, "target/copilot-cache"),
    });
    if (trusted) this.write({ [`${this.home}/.copilot/config.json`]: JSON.stringify({ trustedFolders: [this.dir] }) });
  }

  args(prompt, flags) {
    const approval = flags.includes("--ask") ? [] : ["--allow-all-tools"];
    return ["--no-auto-update", ...approval, ...flags.filter((flag) => flag !== "--ask"), "-p", prompt];
  }
}

export class Pi extends Host {
  static title = "pi";
  name = "pi";
  tools = {
    write: (path, content) => call("write", { path, content }),
    edit: (path, oldText, newText) => call("edit", { path, edits: [{ oldText, newText }] }),
    read: (path) => call("read", { path }),
    shell: (command) => call("bash", { command }),
  };
  flagsForTurn = (isLater) => (isLater ? ["--continue"] : []);
  node = fs.existsSync(NEWER_NODE) ? NEWER_NODE : process.execPath;

  configure({ trusted = true }) {
    Object.assign(this.env, { PI_OFFLINE: "1", PI_TELEMETRY: "0" });
    const models = [{ id: "large" }, { id: "small" }];
    const scripted = { baseUrl: `${this.model.url}/v1`, api: "openai-completions", apiKey: DUMMY_KEY, models };
    const settings = { defaultProvider: "scripted", defaultModel: "large", retry: { enabled: false } };
    this.write({
      [`${this.home}/.pi/agent/models.json`]: JSON.stringify({ providers: { scripted } }),
      [`${this.home}/.pi/agent/settings.json`]: JSON.stringify(settings),
      [`${this.home}/.pi/agent/trust.json`]: JSON.stringify(trusted ? { [this.dir]: true } : {}),
    });
  }

  args(prompt, flags) {
    return [...flags, "-p", prompt];
  }
}

export class Gemini extends Host {
  static title = "Gemini CLI";
  name = "gemini";
  tools = {
    write: (file_path, content) => call("write_file", { file_path, content }),
    edit: (file_path, old_string, new_string) =>
      call("replace", { file_path, old_string, new_string, instruction: "A step" }),
    read: (file_path) => call("read_file", { file_path }),
    shell: (command) => call("run_shell_command", { command }),
  };
  flagsForTurn = (isLater) => (isLater ? ["--resume", "latest"] : []);

  useScriptedJudge() {
    this.env.COMMENT_JUDGE_BACKEND = "gemini";
  }

  configure({ trusted = true }) {
    Object.assign(this.env, {
      GEMINI_API_KEY: DUMMY_KEY,
      GOOGLE_GEMINI_BASE_URL: this.model.url,
      GEMINI_CLI_NO_RELAUNCH: "true",
    });
    const settings = {
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      model: { name: "gemini-2.5-pro" },
    };
    this.write({
      [`${this.home}/.gemini/settings.json`]: JSON.stringify(settings),
      [`${this.home}/.gemini/trustedFolders.json`]: JSON.stringify(trusted ? { [this.dir]: "TRUST_FOLDER" } : {}),
    });
  }

  args(prompt, flags) {
    const mode = flags.includes("--approval-mode") ? [] : ["--approval-mode", "yolo"];
    return [...mode, ...flags, "-p", prompt];
  }
}

export const patch = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");

export const marked = (sign, text) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => sign + line);
