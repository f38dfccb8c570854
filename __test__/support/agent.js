import { Scratch } from "./scratch.js";

/** A project with an agent at work in it, judged by the built-in judge. */
export class AgentScratch extends Scratch {
  #calls = 0;

  constructor(files, options) {
    super(files, options);
    this.env.COMMENT_JUDGE_BACKEND = "builtin";
  }

  /** Has `model` judge in its place. */
  useModel(model) {
    this.env.COMMENT_JUDGE_BACKEND = "openai";
    this.env.COMMENT_JUDGE_ENDPOINT = `${model.url}/v1`;
    this.env.COMMENT_JUDGE_CACHE = "false";
    return this;
  }

  /** Asks before a tool runs. `input` is what the host would then run it with. */
  async ask(tool_name, tool_input, host = "claude") {
    const tool_use_id = `call${++this.#calls}`;
    const answer = await this.hook(host, { hook_event_name: "PreToolUse", tool_name, tool_input, tool_use_id });
    const { permissionDecision, permissionDecisionReason, updatedInput } = answer.hookSpecificOutput ?? {};
    const denial = permissionDecision === "deny" ? permissionDecisionReason : undefined;
    return { denial, input: updatedInput ?? tool_input, warning: answer.systemMessage };
  }

  /** Sends only the event that follows a call; nothing is run. */
  tell(tool_name, tool_input) {
    const tool_use_id = `call${this.#calls}`;
    return this.hook("claude", { hook_event_name: "PostToolUse", tool_name, tool_input, tool_use_id });
  }

  /** The text that the host would write in place of `content`. */
  async written(file_path, content) {
    const { denial, input } = await this.ask("Write", { file_path, content });
    if (denial) throw new Error(denial);
    return input.content;
  }
}

export const notebook = (...cells) =>
  `${JSON.stringify(
    {
      cells: cells.map((source, n) => ({ cell_type: "code", id: `id${n}`, source: source.split(/(?<=\n)/) })),
      metadata: { ratio: 1 },
    },
    null,
    1,
  ).replace('"ratio": 1', '"ratio": 1.0')}\n`;
