import fs from "node:fs";
import http from "node:http";
import { command, Scratch } from "./scratch.js";

/** Every judge removes this comment, so a test can show that fixes were written. */
export const CONTROL = "# Import control";

/** A judge on loopback. It gives `action` to the comments that hold `target` and keeps the rest, or sends `raw` cut off. */
async function startJudge(test, { action, rewrite = "", target = "", raw, status = 200 }, requests) {
  const server = http.createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    requests.push(body);
    const { comments = [] } = JSON.parse(JSON.parse(body).messages.at(-1).content);
    const actionFor = (comment) => (comment.includes(target) ? action : "keep");
    const verdicts = comments.map(({ id, comment }) => ({
      id,
      action: comment === CONTROL ? "remove" : actionFor(comment),
      reason: "Scripted.",
      rewrite,
    }));
    const choice = {
      message: { content: raw ?? JSON.stringify({ verdicts }) },
      finish_reason: raw ? "length" : "stop",
    };
    response.writeHead(status).end(JSON.stringify({ choices: [choice] }));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  test.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}/v1`;
}

/** A project in which steps are played as Claude Code would play them. Without `judge`, the built-in one answers. */
export class ClaudeSession extends Scratch {
  requests = [];
  #calls = 0;

  static async start(test, { files, judge } = {}) {
    const session = new ClaudeSession(files);
    session.env.COMMENT_JUDGE_BACKEND = judge ? "openai" : "builtin";
    if (judge) session.env.COMMENT_JUDGE_ENDPOINT = await startJudge(test, judge, session.requests);
    session.write({ [`${session.home}/.gitconfig`]: "[user]\nname = Test\nemail = test@example.com\n" });
    return session;
  }

  /** Gives all that was `said` to the agent or the person, whether a call was `denied`, and a command's `status`. */
  async play(step) {
    this.said = [];
    const result = {};
    if (step.say) await this.#send("UserPromptSubmit", { prompt: step.say });
    if (step.stop) await this.#send("Stop", { stop_hook_active: false });
    if (step.person) await this.start("bash", ["-c", step.person]);
    if (step.command) {
      const { status, stdout, stderr } = await this.start(command, step.command);
      this.said.push(stdout, stderr);
      result.status = status;
    }
    if (step.tool) result.denied = !(await this.#call(step));
    return { ...result, said: this.said.filter(Boolean).join("\n") };
  }

  async #send(hook_event_name, fields) {
    const {
      systemMessage,
      reason,
      hookSpecificOutput: output = {},
    } = await this.hook("claude", { hook_event_name, ...fields });
    this.said.push(systemMessage, reason, output.additionalContext, output.permissionDecisionReason);
    return output;
  }

  /** Whether the call went ahead. A shell command is only text unless its step says `run`. */
  async #call({ tool, input, run }) {
    const sent = input.file_path ? { ...input, file_path: this.path(input.file_path) } : input;
    const call = { tool_name: tool, tool_use_id: `call${++this.#calls}`, tool_input: sent };
    const { permissionDecision, updatedInput: used = sent } = await this.#send("PreToolUse", call);
    if (permissionDecision === "deny") return false;
    if (tool === "Write") this.write({ [used.file_path]: used.content });
    if (tool === "Edit")
      fs.writeFileSync(
        used.file_path,
        this.read(used.file_path).replace(used.old_string, () => used.new_string),
      );
    const { status, stdout } = run ? await this.start("bash", ["-c", used.command]) : { status: 0, stdout: "" };
    const event = status === 0 ? "PostToolUse" : "PostToolUseFailure";
    await this.#send(event, { ...call, tool_input: used, tool_response: { stdout } });
    return true;
  }
}
