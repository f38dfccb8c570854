import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { checkout, Scratch, until } from "../../__test__/support/scratch.js";
import { ScriptedModel } from "./model.js";

const modules = path.join(checkout, "e2e/node_modules");
const platform = `${process.platform}-${process.arch}`;
const codexVendor = path.join(modules, `@openai/codex-${platform}/vendor`);
export const executables = {
  opencode: path.join(modules, `opencode-${platform}/bin/opencode`),
  opencode2: path.join(modules, `@opencode/cli-${platform}/bin/opencode`),
  claude: path.join(modules, `@anthropic-ai/claude-code-${platform}/claude`),
  codex: path.join(codexVendor, fs.readdirSync(codexVendor)[0], "bin/codex"),
};
export const DUMMY_KEY = "dummy-key-for-the-scripted-model";

/** A scratch project whose PATH holds the hosts from npm, node, git and the system's tools, but no other client. */
export class Host extends Scratch {
  static async start(test, files = {}, options = {}) {
    const host = new this(files);
    const bin = path.join(host.base, "bin");
    const git = process.env.PATH.split(path.delimiter)
      .map((folder) => path.join(folder, "git"))
      .find(fs.existsSync);
    fs.mkdirSync(bin);
    const programs = { [host.name]: host.executable, git, node: process.execPath };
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

export const patch = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");
