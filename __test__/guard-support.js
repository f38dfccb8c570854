import { command, Scratch } from "./support/scratch.js";

export const rule = (condition, fields = {}, tool = ["*"]) => ({
  id: "r",
  name: "A rule",
  trigger: { tool, condition },
  instruction: "Ask first.",
  intercept_level: "L1",
  status: "active",
  ...fields,
});
export const patch = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");
export const blocked = ({ hookSpecificOutput: output }) =>
  output?.permissionDecision === "deny" ? output.permissionDecisionReason : undefined;
export const warned = (answer) => answer.hookSpecificOutput?.additionalContext;
export const codeIn = (answer) => blocked(answer).match(/`confirm (\w+)`/)[1];

/** A project whose user has `rules`: a list, or the file's whole content. Its commands go to the hook as text and never run. */
export class Guarded extends Scratch {
  event = {};

  constructor(rules, judges) {
    super({}, { git: false });
    this.folder = `${this.home}/.tamer`;
    this.file = `${this.folder}/rules.json`;
    if (rules !== undefined) this.rules(rules, judges);
  }

  rules(rules, judges = []) {
    return this.write({
      [this.file]: Array.isArray(rules) ? JSON.stringify({ version: "0.1.0", rules, judges }) : rules,
    });
  }

  hits() {
    return (this.read(`${this.folder}/hits.jsonl`) ?? "")
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  }

  /** Sets the transcript to these `[type, text, fields]`. */
  talk(...messages) {
    const lines = messages.map(([type, content, fields]) => JSON.stringify({ type, message: { content }, ...fields }));
    this.event.transcript_path = `${this.tmp}/transcript.jsonl`;
    this.write({ [this.event.transcript_path]: lines.join("\n") });
  }

  say(prompt) {
    return this.hook("claude", { ...this.event, hook_event_name: "UserPromptSubmit", prompt });
  }

  before(tool_name, tool_input, host = "claude") {
    return this.hook(host, { ...this.event, hook_event_name: "PreToolUse", tool_name, tool_input });
  }

  after(tool_name, tool_input) {
    return this.hook("claude", { ...this.event, hook_event_name: "PostToolUse", tool_name, tool_input });
  }

  bash(command) {
    return this.before("Bash", { command });
  }

  writes(file_path, content = "text") {
    return this.before("Write", { file_path, content });
  }

  command(...args) {
    return this.start(command, args);
  }
}
