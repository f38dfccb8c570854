/** @import { PiModelRequest, PiReply } from "./native/binding.cjs" */
/** @import { Context, Pi } from "./pi-api.js" */
import { loadAddon } from "./native.js";

const NAME = "comment-judge";
/**
 * By session, the copy of this extension that answers. pi loads one for each way in which it was installed.
 * @type {WeakMap<object, Pi>}
 */
const owners = Reflect.get(globalThis, Symbol.for(NAME)) ?? new WeakMap();
Reflect.set(globalThis, Symbol.for(NAME), owners);

/** @type {(context: Context, text?: string) => void} */
function show(context, text) {
  if (text && context.hasUI) context.ui.notify(text, "info");
  else if (text) console.error(text);
}

/** @type {(context: Context, request: PiModelRequest) => Promise<object | undefined>} */
async function complete({ modelRegistry, signal }, { provider, id, context, milliseconds }) {
  const model = modelRegistry.find(provider, id);
  const signals = [AbortSignal.timeout(milliseconds), ...(signal ? [signal] : [])];
  const message = model && (await modelRegistry.complete(model, context, { signal: AbortSignal.any(signals) }));
  // Node-API cannot carry all that a provider puts in a message.
  return message && JSON.parse(JSON.stringify(message));
}

/** @type {(pi: Pi) => void} */
export default function (pi) {
  const { answerPi } = loadAddon();

  /** @type {(name: string, context: Context, fields?: object) => Promise<PiReply>} */
  async function answer(name, context, fields) {
    const { cwd, model, sessionManager: session } = context;
    if (!owners.has(session)) owners.set(session, pi);
    if (owners.get(session) !== pi) return {};
    const about = { session_id: session.getSessionId(), transcript_path: session.getSessionFile(), cwd };
    const event = { hook_event_name: name, ...about, model: model && `${model.provider}/${model.id}`, ...fields };
    const reply = await answerPi(JSON.stringify(event), (request) => complete(context, request));
    show(context, reply.forPerson);
    return reply;
  }

  /** @type {(prompt: string, context: Context) => Promise<{ action: "handled" } | undefined>} */
  async function takePrompt(prompt, context) {
    const { forAgent, instead } = await answer("input", context, { prompt });
    if (forAgent) pi.sendMessage({ customType: NAME, content: forAgent, display: false }, { deliverAs: "nextTurn" });
    show(context, instead);
    return instead ? { action: "handled" } : undefined;
  }

  pi.registerCommand("comment-changes", {
    description: "See what comment-judge changed, and undo it",
    handler: (typed, context) => takePrompt(`/comment-changes ${typed}`, context),
  });
  pi.on("input", ({ text, source }, context) => (source === "extension" ? undefined : takePrompt(text, context)));
  pi.on("before_agent_start", async ({ systemPromptOptions }, context) => {
    const { forAgent } = await answer("before_agent_start", context);
    if (forAgent) systemPromptOptions.sections.comment_judge = forAgent;
  });
  pi.on("tool_call", async ({ toolName, toolCallId, input }, context) => {
    const call = { tool_name: toolName, tool_use_id: toolCallId, tool_input: input };
    const { denial } = await answer("tool_call", context, call);
    return denial ? { block: true, reason: denial } : undefined;
  });
  pi.on("tool_result", async ({ toolName, toolCallId, input, isError, content, structuredContent }, context) => {
    const call = { tool_name: toolName, tool_use_id: toolCallId, tool_input: input, has_failed: isError };
    const { forAgent } = await answer("tool_result", context, call);
    return forAgent ? { content: [...content, { type: "text", text: forAgent }], structuredContent } : undefined;
  });
  pi.on("agent_before_settle", async ({ entries }, context) => {
    const { instead } = await answer("agent_before_settle", context);
    const work = { type: "custom_message", customType: NAME, content: instead, display: true };
    return instead ? { entries: [...entries, work], continue: true } : undefined;
  });
  pi.on("session_shutdown", (_, { sessionManager }) => void owners.delete(sessionManager));
}
