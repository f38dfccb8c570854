// The parts of opencode's two plugin interfaces that plugin.js touches.

import type { MessagePart, ModelReference, OpencodeSettings, ToolEvent } from "./native/binding.cjs";

type Session = { sessionID: string };
type Text = { type: "text"; text: string };
type Hook<Input, Output> = (input: Input, output: Output) => Promise<unknown>;
type RunTool<Result> = (values: object, context: Session) => Promise<Result>;
type Register<Events> = <Name extends keyof Events>(name: Name, hook: (event: Events[Name]) => unknown) => Promise<void>;
type Transform<Item> = (change: (list: { add(item: Item): void }) => void) => Promise<void>;

/** Methods in groups, such as `session.get`. */
export type Api<Result> = Record<string, Record<string, (args: object) => Promise<Result>> | undefined>;

export interface Version1Input {
  client: Api<{ data?: unknown; error?: { data?: { message?: string } } }>;
  directory: string;
}

type Version1Call = Session & { callID: string; tool: string; args?: object };
type Version1Event = { type: string; properties: Partial<Session> & { status?: { type: string }; error?: Error } };
type Version1Message = { id: string; model: ModelReference; agent: string };

export interface Version1Hooks {
  config(config: OpencodeSettings & { small_model?: string }): Promise<void>;
  event(input: { event: Version1Event }): Promise<void>;
  dispose(): Promise<void>;
  "chat.message": Hook<Session, { message: Version1Message; parts: (MessagePart & Session & { messageID: string })[] }>;
  "experimental.chat.system.transform": Hook<Partial<Session>, { system: string[] }>;
  "experimental.chat.messages.transform": Hook<unknown, { messages: { parts: MessagePart[] }[] }>;
  "tool.execute.before": Hook<Version1Call, { args: object }>;
  "tool.execute.after": Hook<Version1Call, { content?: Text[]; output?: string }>;
  tool: Record<string, { description: string; args: object; execute: RunTool<string> }>;
}

interface Version2Request extends Session {
  model: ModelReference;
  agent: string;
  system: Text[];
  messages: { content: { text?: string }[] }[];
}

type Version2Prompt = Session & { prompt: { text: string }; delivery?: unknown };
type Version2Outcome = { status: "error"; error: Error } | { status: "completed"; result: { content?: Text[] | string } };

export interface Version2Host {
  location: { directory: string };
  options?: object;
  session: {
    hook: Register<{ prompt: Version2Prompt; context: Version2Request; "experimental.idle": Session }>;
    prompt(prompt: Session & { text: string; delivery: unknown }): Promise<unknown>;
  };
  tool: {
    hook: Register<{ "execute.before": ToolEvent; "execute.after": ToolEvent & Version2Outcome }>;
    transform: Transform<{ name: string; description: string; input: object; options: object; execute: RunTool<object> }>;
  };
  command: { transform: Transform<{ name: string; description: string; execute(call: Version2Prompt): Promise<void> }> };
  event: { subscribe(options: { signal: AbortSignal }): AsyncIterable<{ type: string; data?: Partial<Session> }> };
}
