import fs from "node:fs";
import path from "node:path";
import { until } from "../../__test__/support/scratch.js";
import { DUMMY_KEY, executables, Host } from "./hosts.js";
import { call } from "./model.js";

/** What the two versions share. Each adds its tools' names and its server's routes. */
class Opencode extends Host {
  name = "opencode";
  tools = this.constructor.tools;

  async session(test) {
    return (await this.serve(test)).session();
  }

  /** `plugin` is the plugin's options, or `false` to leave `init` to the test. A model named gpt-5 gets the patch tool. */
  configure({ plugin = {}, model = "agent", config = {} }) {
    for (const what of ["MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"])
      this.env[`OPENCODE_DISABLE_${what}`] = "1";
    Object.assign(this.env, { PWD: this.dir, DO_NOT_TRACK: "1" });
    const models = Object.fromEntries(
      ["agent", "gpt-5", "small", "other"].map((name) => [name, { name, tool_call: true }]),
    );
    const provider = {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: `${this.model.url}/v1`, apiKey: DUMMY_KEY },
      models,
    };
    const quiet = { share: "disabled", snapshot: false, formatter: false, lsp: false };
    const settings = { provider: { scripted: provider }, model: `scripted/${model}`, ...quiet, ...config };
    const file = path.join(this.home, ".config/opencode/opencode.json");
    this.write({ [file]: JSON.stringify(settings) });
    if (plugin) this.init("--global").setOptions(file, plugin);
  }

  /** `init` must have written its entry in `file` first. */
  setOptions(file, options) {
    const settings = JSON.parse(this.read(file));
    settings.plugin.push([settings.plugin.pop(), options]);
    this.write({ [file]: JSON.stringify(settings) });
  }

  /** A server that lasts for the test, and `api(method, route, body)` to call it. */
  async listen(test, flags, env) {
    const args = ["serve", "--print-logs", "--hostname", "127.0.0.1", ...flags];
    const server = this.start(this.executable, args, { timeout: 600_000, env });
    test.after(() => {
      server.child.kill("SIGKILL");
      return server;
    });
    const [url] = await until(() => server.output.stdout.match(/http:\/\/127\.0\.0\.1:\d+/), "opencode to listen");
    const api = async (method, route, body) => {
      const headers = { "content-type": "application/json", ...this.credentials?.() };
      const response = await fetch(url + route, { method, headers, body: body && JSON.stringify(body) });
      const text = await response.text();
      if (!response.ok) throw new Error(`${method} ${route}: ${response.status} ${text}`);
      return text && JSON.parse(text);
    };
    return { api, output: server.output };
  }

  /** The warnings and errors that we logged, or that opencode logged about us. `stderr` is opencode's. */
  warnings(stderr) {
    return this.log(stderr).filter((line) => /\b(WARN|ERROR)\b/.test(line));
  }
}

export class Opencode1 extends Opencode {
  static title = "opencode 1";
  static major = 1;
  static tools = {
    write: (filePath, content) => call("write", { filePath, content }),
    edit: (filePath, oldString, newString, replaceAll) => call("edit", { filePath, oldString, newString, replaceAll }),
    read: (filePath) => call("read", { filePath }),
    shell: (command) => call("bash", { command, description: "A step" }),
    patch: (patchText) => call("apply_patch", { patchText }),
    subagent: (prompt) => call("task", { description: "A part", prompt, subagent_type: "general" }),
  };

  /** opencode 1 installs its plugin package into each of its folders that does not seem to have it. */
  configure(options) {
    super.configure(options);
    const [folder, dependencies] = [path.join(this.home, ".config/opencode"), { "@opencode-ai/plugin": "1.19.5" }];
    this.write({
      [`${folder}/package.json`]: JSON.stringify({ dependencies }),
      [`${folder}/package-lock.json`]: JSON.stringify({ packages: { "": { dependencies } } }),
      [`${folder}/node_modules/.keep`]: "",
    });
  }

  args(prompt, flags) {
    return ["run", "--print-logs", "--title", "test", ...flags, prompt];
  }

  log(stderr) {
    return stderr.split("\n").filter((line) => line.includes("comment-judge"));
  }

  /** `session()` gives a new session, whose `say` and `command` end when the turn does. */
  async serve(test) {
    const { api, output } = await this.listen(test, ["--port", "0"]);
    const session = async () => {
      const { id } = await api("POST", "/session", { title: "test" });
      const turn = (route, body, steps) => {
        this.model.steps = steps;
        return api("POST", `/session/${id}/${route}`, body);
      };
      const parts = async () => (await api("GET", `/session/${id}/message`)).flatMap((message) => message.parts);
      return {
        parts,
        say: (text, steps = []) => turn("message", { parts: [{ type: "text", text }] }, steps),
        command: (command, args, steps = []) => turn("command", { command, arguments: args }, steps),
        interrupt: () => api("POST", `/session/${id}/abort`),
        isBusy: async () => id in (await api("GET", "/session/status")),
        children: () => api("GET", `/session/${id}/children`),
        linesForPerson: async () => (await parts()).filter((part) => part.ignored).map((part) => part.text),
      };
    };
    return { session, output };
  }

  /** The child sessions in opencode's database. */
  async children() {
    const query = "select id from session where parent_id is not null";
    return JSON.parse((await this.start(this.executable, ["db", query, "--format", "json"])).stdout);
  }
}

export class Opencode2 extends Opencode {
  static title = "opencode 2";
  static major = 2;
  static tools = {
    write: (path, content) => call("write", { path, content }),
    edit: (path, oldString, newString, replaceAll) => call("edit", { path, oldString, newString, replaceAll }),
    read: (path) => call("read", { path }),
    shell: (command, background) => call("shell", { command, background }),
    patch: (patchText) => call("patch", { patchText }),
    subagent: (prompt) => call("subagent", { description: "A part", prompt, agent: "general" }),
  };

  get executable() {
    return executables.opencode2;
  }

  args(prompt, flags) {
    return ["run", "--standalone", "--print-logs", "--title", "test", ...flags, prompt];
  }

  log(stderr) {
    const ours = this.read(path.join(this.home, ".local/state/comment-judge/opencode.log")) ?? "";
    return [...ours.split("\n"), ...stderr.split("\n").filter((line) => /comment-judge|plugin/i.test(line))];
  }

  credentials() {
    const { password } = JSON.parse(fs.readFileSync(path.join(this.home, ".config/opencode/service.json")));
    return { authorization: `Basic ${btoa(`opencode:${password}`)}` };
  }

  /** As in opencode 1, but on the shared service, so `session(directory)` may be in any project. */
  async serve(test, env) {
    const { api, output } = await this.listen(test, ["--service", "--port", "0"], env);
    const get = async (route) => (await api("GET", route)).data;
    await until(() => get("/api/session").catch(() => {}), "the service to start");
    const session = async (directory = this.dir) => {
      const { id } = (await api("POST", "/api/session", { title: "test", location: { directory } })).data;
      const turn = async (route, body, steps) => {
        this.model.steps = steps;
        await api("POST", `/api/session/${id}/${route}`, body);
        await api("POST", `/api/experimental/session/${id}/wait`);
      };
      const synthetic = async () =>
        (await get(`/api/session/${id}/context`)).filter(({ type }) => type === "synthetic");
      return {
        say: (text, steps = []) => turn("prompt", { text }, steps),
        command: (name, text, steps = []) => turn("command", { name, text }, steps),
        interrupt: () => api("POST", `/api/session/${id}/interrupt`),
        isBusy: async () => id in (await get("/api/session/active")),
        children: () => get(`/api/session?parentID=${id}`),
        linesForPerson: async () => (await synthetic()).map((message) => message.description),
        /** The screen shows them at once, but they join the session only with its next turn. */
        waitingLines: async () => (await get(`/api/session/${id}/inbox`)).map((item) => item.payload.description),
      };
    };
    return { session, output };
  }

  async children() {
    const { stdout } = await this.start(this.executable, ["api", "--standalone", "get", "/api/session"]);
    return JSON.parse(stdout).data.filter((session) => session.parentID);
  }
}

export const OPENCODES = [Opencode1, Opencode2];
