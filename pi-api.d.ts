// The parts of pi's extension interface that pi.js touches.

type Model = { provider: string; id: string };
type ToolEvent = { toolName: string; toolCallId: string; input: object };

export interface Context {
  cwd: string;
  hasUI: boolean;
  model?: Model;
  signal?: AbortSignal;
  ui: { notify(message: string, level: "info" | "warning"): void };
  sessionManager: { getSessionId(): string; getSessionFile(): string | undefined };
  modelRegistry: {
    find(provider: string, id: string): Model | undefined;
    complete(model: Model, context: object, options: { signal: AbortSignal }): Promise<object>;
  };
}

interface Events {
  input: { text: string; source: string };
  before_agent_start: { systemPromptOptions: { sections: Record<string, string> } };
  tool_call: ToolEvent;
  tool_result: ToolEvent & { content: object[]; structuredContent?: unknown; isError: boolean };
  agent_before_settle: { entries: object[] };
  session_shutdown: object;
}

export interface Pi {
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], context: Context) => unknown): void;
  sendMessage(message: object, options: object): void;
  registerCommand(
    name: string,
    command: { description: string; handler(typed: string, context: Context): Promise<unknown> },
  ): void;
}
