/** @import { Plugin, SdkRequest, ToolEvent } from "./native/binding.cjs" */
/** @import { Api, Version1Hooks, Version1Input, Version2Host } from "./opencode.js" */
import { loadAddon } from "./native.js";

const NAME = "comment-judge";

/** @returns {typeof Plugin} */
const pluginClass = () => loadAddon().Plugin;

/**
 * Lets Rust call opencode's interface. A method that it lacks answers nothing.
 * @template Result
 * @param {Api<Result>} api
 * @param {(result: Result) => unknown} unwrap
 * @returns {(request: SdkRequest) => Promise<unknown>}
 */
function lend(api, unwrap) {
  return async ({ method, args, quiet }) => {
    const [group, name] = method.split(".");
    try {
      return api[group]?.[name] && unwrap(await api[group][name](args));
    } catch (error) {
      if (!quiet) throw error;
    }
  };
}

/**
 * A hook that breaks down must not fail the agent's call.
 * @template Result
 * @param {Plugin} plugin
 * @param {string} session
 * @param {() => Promise<Result>} work
 * @returns {Promise<Result | undefined>}
 */
async function safely(plugin, session, work) {
  try {
    return await work();
  } catch (error) {
    await plugin.failed(session, String(error));
  }
}

/**
 * @param {Plugin} plugin
 * @param {ToolEvent} call
 * @returns {Promise<void>}
 */
async function amendOrReject(plugin, call) {
  const decide = async () => plugin.before(call);
  const { reject, input } = await decide().catch((error) => plugin.unreadableCall(call.sessionID, String(error)));
  if (reject) throw new Error(reject);
  if (call.input) Object.assign(call.input, input);
}

/**
 * opencode 1.
 * @param {Version1Input} input
 * @param {object} [options]
 * @returns {Promise<Partial<Version1Hooks>>}
 */
async function server({ client, directory }, options) {
  const sdk = lend(client, ({ data, error }) => {
    if (error) throw new Error(error.data?.message ?? JSON.stringify(error));
    return data;
  });
  /** @type {Plugin} */
  let plugin;
  try {
    plugin = pluginClass().forVersion1(sdk, directory, options);
  } catch (error) {
    const message = `${NAME} is off, because its addon did not load: ${/** @type {Error} */ (error).message}`;
    void sdk({ method: "app.log", args: { body: { service: NAME, level: "warn", message } }, quiet: true });
    void sdk({ method: "tui.showToast", args: { body: { title: NAME, message, variant: "warning" } }, quiet: true });
    return {};
  }

  /** @type {Version1Hooks["tool"]} */
  const tool = {};
  for (const { name, description, args } of plugin.tools())
    tool[name] = { description, args, execute: (values, { sessionID }) => plugin.runTool(sessionID, name, values) };
  return {
    tool,
    config: async (config) => {
      const { agent, command } = plugin.configure(config.small_model);
      config.agent = { ...agent, ...config.agent };
      config.command = { ...command, ...config.command };
    },
    event: async ({ event: { type, properties: about } }) => {
      if (type.startsWith("session.")) plugin.event(type, about.sessionID, about.status?.type ?? about.error?.name);
    },
    dispose: () => plugin.dispose(),
    "chat.message": ({ sessionID }, { message, parts }) =>
      safely(plugin, sessionID, async () => {
        plugin.noteSelection(sessionID, message?.model, message?.agent);
        for (const part of await plugin.prompt(sessionID, parts))
          parts.push({ ...part, sessionID, messageID: message?.id });
      }),
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const [instructions, briefing] = [plugin.judgeInstructions(sessionID), plugin.briefing(sessionID)];
      if (instructions) system.splice(0, system.length, instructions);
      if (briefing) system.push([system.pop(), briefing].join("\n\n"));
    },
    "experimental.chat.messages.transform": async (_, { messages }) => {
      for (const message of messages)
        message.parts = message.parts.filter(({ ignored, id }) => !(ignored && plugin.isMark(id)));
    },
    "tool.execute.before": (call, { args }) => amendOrReject(plugin, { ...call, id: call.callID, input: args }),
    "tool.execute.after": async (call, output) => {
      const text = await safely(plugin, call.sessionID, () =>
        plugin.after({ ...call, id: call.callID, input: call.args }),
      );
      if (!text) return;
      if (Array.isArray(output.content)) output.content.push({ type: "text", text });
      else output.output = `${output.output ?? ""}${text}`;
    },
  };
}

/**
 * opencode 2, which calls it once for each project, and itself reports an addon that does not load.
 * @param {Version2Host & Api<unknown>} host
 * @returns {Promise<() => Promise<void>>}
 */
async function setup(host) {
  const [sdk, isService] = [lend(host, (result) => result), process.argv.includes("--service")];
  const plugin = pluginClass().forVersion2(sdk, host.location.directory, host.options, isService);

  await host.session.hook("prompt", ({ sessionID, prompt: { text } }) =>
    safely(plugin, sessionID, () => plugin.prompt(sessionID, [{ type: "text", text }])),
  );
  await host.session.hook("context", (request) => {
    plugin.noteSelection(request.sessionID, request.model, request.agent);
    request.messages = request.messages.filter(({ content }) => !plugin.isMark(content[0]?.text));
    const [instructions, briefing] = [plugin.judgeInstructions(request.sessionID), plugin.briefing(request.sessionID)];
    if (instructions) Object.assign(request, { system: [{ type: "text", text: instructions }], tools: {} });
    if (briefing) request.system.push({ type: "text", text: briefing });
  });
  await host.session.hook("experimental.idle", ({ sessionID }) =>
    safely(plugin, sessionID, () => plugin.finishing(sessionID)),
  );
  await host.tool.hook("execute.before", (call) => amendOrReject(plugin, call));
  await host.tool.hook("execute.after", async (call) => {
    const text = await safely(plugin, call.sessionID, () => plugin.after(call));
    if (!text) return;
    if (call.status === "error") call.error.message += text;
    else if (Array.isArray(call.result.content)) call.result.content = [...call.result.content, { type: "text", text }];
    else call.result.content = `${call.result.content ?? ""}${text}`;
  });
  await host.tool.transform((tools) => {
    for (const { name, description, args: properties } of plugin.tools())
      tools.add({
        name,
        description,
        input: { type: "object", properties },
        options: { codemode: false },
        execute: async (values, { sessionID }) => ({ content: await plugin.runTool(sessionID, name, values) }),
      });
  });
  await host.command.transform((commands) => {
    for (const [name, { description }] of Object.entries(plugin.commands()))
      commands.add({
        name,
        description,
        execute: async ({ sessionID, prompt, delivery }) => {
          const text = await plugin.runCommand(sessionID, name, prompt.text);
          if (text) await host.session.prompt({ sessionID, delivery, text });
        },
      });
  });

  const subscription = new AbortController();
  const listen = async () => {
    for await (const { type, data } of host.event.subscribe({ signal: subscription.signal }))
      if (type.startsWith("session.")) plugin.event(type, data?.sessionID);
  };
  listen().catch(() => {});
  return () => {
    subscription.abort();
    return plugin.dispose();
  };
}

export default { id: NAME, server, setup };
