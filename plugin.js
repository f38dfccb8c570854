import { loadAddon } from "./native.js";

const NAME = "comment-judge";
const EVENTS = new Set(["session.idle", "session.status", "session.error", "session.deleted"]);

/** @typedef {(input: any, output: any) => Promise<void>} Hook */

/**
 * The SDK calls that Rust may make, each answered as JSON text.
 * @param {any} client
 * @returns {(request: { method: string, args: object, quiet?: boolean }) => Promise<string>}
 */
function lend(client) {
  /** @type {Record<string, (args: object) => Promise<any>>} */
  const calls = {
    create: (args) => client.session.create(args),
    prompt: (args) => client.session.prompt(args),
    wake: (args) => client.session.promptAsync(args),
    abort: (args) => client.session.abort(args),
    delete: (args) => client.session.delete(args),
    get: (args) => client.session.get(args),
    messages: (args) => client.session.messages(args),
    toast: (args) => client.tui.showToast(args),
    log: (args) => client.app.log(args),
  };
  return async ({ method, args, quiet }) => {
    try {
      const { data, error } = await calls[method](args);
      if (error) throw new Error(error.data?.message ?? JSON.stringify(error));
      return JSON.stringify(data ?? null);
    } catch (error) {
      if (quiet) return "null";
      throw error;
    }
  };
}

/**
 * @param {{ client: any, directory: string }} input
 * @param {Record<string, unknown>} [options]
 * @returns {Promise<Record<string, unknown>>}
 */
async function server({ client, directory }, options) {
  const sdk = lend(client);
  const warn = (/** @type {string} */ what) => (/** @type {any} */ error) => {
    const message = `${what}: ${error?.message ?? error}`;
    void sdk({ method: "log", args: { body: { service: NAME, level: "warn", message } }, quiet: true });
    void sdk({ method: "toast", args: { body: { title: NAME, message, variant: "warning" } }, quiet: true });
  };
  /** @type {any} */
  let plugin;
  try {
    plugin = new (loadAddon().Plugin)(sdk, directory, options);
  } catch (error) {
    warn(`${NAME} is off, because its addon did not load`)(error);
    return {};
  }
  /** @type {(work: () => Promise<any>) => Promise<any>} */
  const safely = (work) =>
    Promise.resolve()
      .then(work)
      .catch(warn(`${NAME} left a call unchecked`));

  /** @type {Record<string, Hook>} */
  const hooks = {
    config: async (config) => {
      const { agent, command } = plugin.configure(config.small_model);
      config.agent = { ...agent, ...config.agent };
      config.command = { ...command, ...config.command };
    },
    event: async ({ event }) => {
      if (EVENTS.has(event.type)) await safely(() => plugin.event(event.type, event.properties));
    },
    dispose: () => safely(() => plugin.dispose()),
    "chat.message": ({ sessionID, model }, { message, parts }) =>
      safely(() => plugin.message(sessionID, { model, ...message }, parts ?? [])),
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const ours = sessionID && plugin.systemOf(sessionID);
      if (ours) system.splice(0, system.length, ours);
    },
    "tool.execute.before": async ({ sessionID, callID, tool }, output) => {
      const answer = await safely(() => plugin.before(sessionID, callID ?? "", tool, output.args ?? {}));
      if (answer?.reject) throw new Error(answer.reject);
      if (answer?.args) Object.assign(output.args, answer.args);
    },
    "tool.execute.after": async ({ sessionID, callID, tool, args }, output) => {
      const note = await safely(() => plugin.after(sessionID, callID ?? "", tool, args ?? {}));
      if (!note) return;
      if (Array.isArray(output.content)) output.content.push({ type: "text", text: note });
      else output.output = `${output.output ?? ""}${note}`;
    },
  };
  const tools = plugin.tools().map((/** @type {any} */ { name, description, args }) => {
    /** @type {(values: object, context: { sessionID: string }) => Promise<string>} */
    const execute = (values, { sessionID }) => plugin.runTool(sessionID, name, values ?? {});
    return [name, { description, args, execute }];
  });
  return { ...hooks, tool: Object.fromEntries(tools) };
}

export default { id: NAME, server };
