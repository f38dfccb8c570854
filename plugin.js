import { loadAddon } from "./native.js";

const NAME = "comment-judge";

/**
 * Lets Rust call opencode's interface by a path such as `session.get`.
 * @param {any} api
 * @param {(result: any) => unknown} unwrap
 * @returns {(request: { method: string, args: object, quiet?: boolean }) => Promise<unknown>}
 */
function lend(api, unwrap) {
  return async ({ method, args, quiet }) => {
    const [group, name] = method.split(".");
    try {
      const member = api[group];
      return member?.[name] && unwrap(await member[name](args));
    } catch (error) {
      if (!quiet) throw error;
    }
  };
}

/**
 * A hook that breaks down must not fail the agent's call.
 * @param {any} plugin
 * @param {string} session
 * @param {() => Promise<any>} work
 * @returns {Promise<any>}
 */
async function safely(plugin, session, work) {
  try {
    return await work();
  } catch (error) {
    await plugin.failed(session, String(error));
  }
}

/**
 * @param {any} plugin
 * @param {{ session: string, id?: string, tool: string, input: any }} call
 * @returns {Promise<void>}
 */
async function amendOrReject(plugin, call) {
  let decision;
  try {
    decision = await plugin.before(call);
  } catch (error) {
    decision = await plugin.unreadableCall(call.session, String(error));
  }
  if (decision.reject) throw new Error(decision.reject);
  if (decision.input) Object.assign(call.input, decision.input);
}

/**
 * opencode 1.
 * @param {{ client: any, directory: string }} input
 * @param {Record<string, unknown>} [options]
 * @returns {Promise<Record<string, unknown>>}
 */
async function server({ client, directory }, options) {
  const sdk = lend(client, ({ data, error }) => {
    if (error) throw new Error(error.data?.message ?? JSON.stringify(error));
    return data;
  });
  /** @type {any} */
  let plugin;
  try {
    plugin = loadAddon().Plugin.forVersion1(sdk, directory, options);
  } catch (error) {
    const message = `${NAME} is off, because its addon did not load: ${/** @type {Error} */ (error).message}`;
    void sdk({ method: "app.log", args: { body: { service: NAME, level: "warn", message } }, quiet: true });
    void sdk({ method: "tui.showToast", args: { body: { title: NAME, message, variant: "warning" } }, quiet: true });
    return {};
  }

  /** @type {Record<string, (input: any, output: any) => Promise<void>>} */
  const hooks = {
    config: async (config) => {
      const { agent, command } = plugin.configure(config.small_model);
      config.agent = { ...agent, ...config.agent };
      config.command = { ...command, ...config.command };
    },
    event: async ({ event: { type, properties: about } }) => {
      if (type.startsWith("session."))
        plugin.event(type, about.sessionID ?? about.info?.id, about.status?.type ?? about.error?.name);
    },
    dispose: () => plugin.dispose(),
    "chat.message": ({ sessionID, model }, { message, parts }) =>
      safely(plugin, sessionID, async () => {
        plugin.noteSelection(sessionID, message?.model ?? model, message?.agent);
        const { note, reply } = await plugin.prompt(sessionID, parts ?? []);
        const part = { sessionID, messageID: message?.id, type: "text" };
        if (reply) parts.push({ ...part, id: `${parts.at(-1).id}_reply`, text: reply, ignored: true });
        if (note) parts.push({ ...part, id: `${parts.at(-1).id}_note`, text: note, synthetic: true });
      }),
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const instructions = sessionID && plugin.judgeInstructions(sessionID);
      if (instructions) system.splice(0, system.length, instructions);
      const briefing = sessionID && plugin.briefing(sessionID);
      if (briefing) system.push([system.pop(), briefing].join("\n\n"));
    },
    "experimental.chat.messages.transform": async (_, { messages }) => {
      for (const message of messages)
        message.parts = message.parts.filter((/** @type {any} */ part) => !(part.ignored && plugin.isMark(part.id)));
    },
    "tool.execute.before": ({ sessionID: session, callID: id, tool }, { args: input }) =>
      amendOrReject(plugin, { session, id, tool, input }),
    "tool.execute.after": async ({ sessionID: session, callID: id, tool, args: input }, output) => {
      const note = await safely(plugin, session, () => plugin.after({ session, id, tool, input }));
      if (!note) return;
      if (Array.isArray(output.content)) output.content.push({ type: "text", text: note });
      else output.output = `${output.output ?? ""}${note}`;
    },
  };
  const tools = plugin.tools().map((/** @type {any} */ { name, description, args }) => {
    /** @type {(values: object, context: { sessionID: string }) => Promise<string>} */
    const execute = (values, { sessionID }) => plugin.runTool(sessionID, name, values);
    return [name, { description, args, execute }];
  });
  return { ...hooks, tool: Object.fromEntries(tools) };
}

/**
 * opencode 2, which calls it once for each project, and itself reports an addon that does not load.
 * @param {any} host
 * @returns {Promise<() => Promise<void>>}
 */
async function setup(host) {
  const [sdk, isService] = [lend(host, (result) => result), process.argv.includes("--service")];
  const plugin = loadAddon().Plugin.forVersion2(sdk, host.location.directory, host.options, isService);

  /** @type {Record<string, (event: any) => unknown>} */
  const sessionHooks = {
    prompt: ({ sessionID, prompt }) =>
      safely(plugin, sessionID, async () => {
        const { note: text } = await plugin.prompt(sessionID, [{ type: "text", text: prompt.text }]);
        if (text) await host.session.synthetic({ sessionID, text, description: NAME, resume: false });
      }),
    context: (request) => {
      plugin.noteSelection(request.sessionID, request.model, request.agent);
      request.messages = request.messages.filter((/** @type {any} */ { content }) => !plugin.isMark(content[0]?.text));
      const text = plugin.judgeInstructions(request.sessionID);
      if (text) Object.assign(request, { system: [{ type: "text", text }], tools: {} });
      const briefing = plugin.briefing(request.sessionID);
      if (briefing) request.system.push({ type: "text", text: briefing });
    },
    "experimental.idle": ({ sessionID }) => safely(plugin, sessionID, () => plugin.finishing(sessionID)),
  };
  /** @type {Record<string, (event: any) => unknown>} */
  const toolHooks = {
    "execute.before": ({ sessionID: session, id, tool, input }) => amendOrReject(plugin, { session, id, tool, input }),
    "execute.after": async (event) => {
      const { sessionID: session, id, tool, input, status, result, error } = event;
      const text = await safely(plugin, session, () => plugin.after({ session, id, tool, input, status }));
      if (!text) return;
      if (status === "error") error.message += text;
      else if (Array.isArray(result.content)) result.content = [...result.content, { type: "text", text }];
      else result.content = `${result.content ?? ""}${text}`;
    },
  };
  for (const [name, hook] of Object.entries(sessionHooks)) await host.session.hook(name, hook);
  for (const [name, hook] of Object.entries(toolHooks)) await host.tool.hook(name, hook);

  await host.tool.transform((/** @type {any} */ tools) => {
    for (const { name, description, args: properties } of plugin.tools()) {
      /** @type {(values: object, context: { sessionID: string }) => Promise<object>} */
      const execute = async (values, { sessionID }) => ({ content: await plugin.runTool(sessionID, name, values) });
      tools.add({ name, description, input: { type: "object", properties }, options: { codemode: false }, execute });
    }
  });
  await host.command.transform((/** @type {any} */ commands) => {
    for (const { name, description, template, needsAgent } of plugin.commands()) {
      /** @type {(invocation: any) => Promise<void>} */
      const execute = async ({ sessionID, prompt, delivery }) => {
        const text = template.split("$ARGUMENTS").join(prompt.text);
        if (needsAgent) await host.session.prompt({ sessionID, delivery, text });
        else await plugin.prompt(sessionID, [{ type: "text", text }]);
      };
      commands.add({ name, description, execute });
    }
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
