import http from "node:http";
import { protocolAt } from "./protocols.js";

export const REASON = "The server caps this at three.";

/** Verdicts by a comment's words. They prove plumbing and say nothing of any model's judgement. */
export function byWording({ comments }) {
  const verdict = ({ id, comment }) => {
    if (/Loop|Set the/.test(comment)) return { id, action: "remove", reason: "It restates the code.", rewrite: "" };
    if (/Changed/.test(comment)) return { id, action: "rewrite", reason: "It tells a story.", rewrite: REASON };
    if (/Fixed/.test(comment)) return { id, action: "rewrite", reason: "It hides a reason.", rewrite: "" };
    return { id, action: "keep", reason: "It gives a reason.", rewrite: "" };
  };
  return { json: { verdicts: comments.map(verdict) } };
}

/** A request that offers one of these is the agent's own. */
const AGENTS_TOOLS = ["bash", "shell", "Bash", "apply_patch", "exec_command", "exec", "read_file"];

export const call = (name, input) => ({ name, input });

/**
 * A model on loopback that plays both the agent and the judge.
 * The agent takes `steps` in turn: a call, a list of calls, text that ends the turn, or a function of its request that gives one.
 * `judge(prompt, request)` gives `{ json }`, `{ text }` or `{ status, text, code }` or `{ status, body }`, or never resolves.
 */
export class ScriptedModel {
  steps = [];
  judge = byWording;
  /** Whether a request that is not the agent's is one for `judge`. */
  isJudging = (request) => request.system.includes("You judge comments");
  agentRequests = [];
  judgeRequests = [];
  secondLooks = [];
  #calls = 0;

  static async start(test, port = 0) {
    const model = new ScriptedModel();
    const server = http.createServer((request, response) => model.#serve(request, response));
    await new Promise((resolve) => server.listen(port, "127.0.0.1", resolve));
    test.after(() => {
      server.closeAllConnections();
      server.close();
    });
    model.url = `http://127.0.0.1:${server.address().port}`;
    return model;
  }

  /** Everything in the agent's latest request but its system prompt. */
  get told() {
    return this.agentRequests.at(-1)?.text ?? "";
  }

  get judged() {
    return this.judgeRequests.flatMap((request) => request.prompt?.comments ?? []).map(({ comment }) => comment);
  }

  async #serve(incoming, response) {
    const raw = Buffer.concat(await incoming.toArray());
    if (incoming.url === "/v1/models") return response.end(JSON.stringify({ data: [{ id: "local" }] }));
    const protocol = protocolAt(incoming.url.split("?")[0]);
    if (!protocol || incoming.method !== "POST") return response.writeHead(404).end("{}");
    const body = JSON.parse(raw);
    const { tools, messages } = protocol.read(body);
    const joined = (wanted) =>
      messages
        .filter(wanted)
        .map(({ text }) => text)
        .join("\n");
    const request = {
      url: incoming.url,
      body,
      bytes: raw.length,
      headers: incoming.headers,
      tools,
      messages,
      system: joined(({ role }) => role === "system" || role === "developer"),
      text: joined((_, index) => index > 0),
    };
    response.on("close", () => (request.closed = true));
    let turn = { text: "Done." };
    if (tools.some((name) => AGENTS_TOOLS.includes(name)) && !this.isJudging(request)) turn = await this.#act(request);
    else if (this.isJudging(request)) turn = await this.#rule(request);
    if (turn.body) return response.writeHead(turn.status ?? 200).end(JSON.stringify(turn.body));
    if (turn.status)
      return response
        .writeHead(turn.status, { "content-type": "application/json", ...turn.headers })
        .end(JSON.stringify({ error: { message: turn.text, code: turn.code } }));
    protocol.write(
      response,
      { ...turn, calls: turn.calls?.map((made) => ({ ...made, id: `call_${++this.#calls}` })) },
      body,
    );
  }

  async #act(request) {
    this.agentRequests.push(request);
    const next = this.steps.shift() ?? "Done.";
    const step = typeof next === "function" ? await next(request) : next;
    return typeof step === "string" ? { text: step } : { calls: [step].flat() };
  }

  async #rule(request) {
    const line = request.text.split("\n").findLast((text) => text.startsWith("{") && text.endsWith("}"));
    request.prompt = line && JSON.parse(line);
    (request.prompt?.comments?.[0]?.rewrite ? this.secondLooks : this.judgeRequests).push(request);
    const { json, ...rest } = await this.judge(request.prompt, request);
    if (!json) return rest;
    return request.tools.includes("StructuredOutput")
      ? { calls: [call("StructuredOutput", json)] }
      : { text: JSON.stringify(json) };
  }
}
