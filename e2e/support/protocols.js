/** The model protocols that the hosts speak, each as `read(body)` and `write(response, turn, body)`. */

const textOf = (content) =>
  Array.isArray(content) ? content.map((part) => part.text ?? textOf(part.content ?? "")).join("\n") : (content ?? "");

function stream(response, events) {
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of events) {
    if (event.type) response.write(`event: ${event.type}\n`);
    response.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
  }
  response.end();
}

const chat = {
  read: (body) => ({
    tools: (body.tools ?? []).map((tool) => tool[tool.type].name),
    messages: body.messages.map(({ role, content }) => ({ role, text: textOf(content) })),
  }),
  write(response, { text, calls = [] }, body) {
    const toolCalls = calls.map(({ id, name, input }, index) => ({
      index,
      id,
      ...(typeof input === "string"
        ? { type: "custom", custom: { name, input } }
        : { type: "function", function: { name, arguments: JSON.stringify(input) } }),
    }));
    const message = { role: "assistant", content: text ?? null, ...(calls.length > 0 && { tool_calls: toolCalls }) };
    const finish_reason = calls.length > 0 ? "tool_calls" : "stop";
    const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };
    if (!body.stream) return response.end(JSON.stringify({ choices: [{ message, finish_reason }], usage }));
    stream(response, [
      { choices: [{ index: 0, delta: message }] },
      { choices: [{ index: 0, delta: {}, finish_reason }], usage },
      "[DONE]",
    ]);
  },
};

const anthropic = {
  read: (body) => ({
    tools: (body.tools ?? []).map((tool) => tool.name),
    messages: [{ role: "system", content: body.system }, ...body.messages].map(({ role, content }) => ({
      role,
      text: textOf(content),
    })),
  }),
  write(response, { text, calls = [] }, body) {
    const blocks = [
      ...(text
        ? [
            [
              { type: "text", text: "" },
              { type: "text_delta", text },
            ],
          ]
        : []),
      ...calls.map(({ id, name, input }) => [
        { type: "tool_use", id, name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(input) },
      ]),
    ];
    const usage = { input_tokens: 10, output_tokens: 5 };
    stream(response, [
      {
        type: "message_start",
        message: {
          id: `msg_${Math.random().toString(36).slice(2)}`,
          type: "message",
          role: "assistant",
          model: body.model,
          content: [],
          usage,
        },
      },
      ...blocks.flatMap(([content_block, delta], index) => [
        { type: "content_block_start", index, content_block },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason: calls.length > 0 ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ]);
  },
};

/** Newer models get their tools among the input, in groups. */
const toolsIn = (holder) =>
  (holder.tools ?? []).flatMap((tool) => (tool.tools ? toolsIn(tool) : (tool.name ?? tool.type)));

const responses = {
  read: (body) => ({
    tools: [body, ...body.input].flatMap(toolsIn),
    messages: [{ role: "system", content: body.instructions }, ...body.input].map(({ role, content, output }) => ({
      role: role ?? "tool",
      text: textOf(content ?? output),
    })),
  }),
  write(response, { text, calls = [] }) {
    const items = [
      ...(text ? [{ type: "message", role: "assistant", content: [{ type: "output_text", text }] }] : []),
      ...calls.map(({ id, name, input, namespace }) =>
        typeof input === "string"
          ? { type: "custom_tool_call", call_id: id, name, input }
          : { type: "function_call", call_id: id, name, namespace, arguments: JSON.stringify(input) },
      ),
    ];
    stream(response, [
      { type: "response.created", response: { id: "response" } },
      ...items.map((item) => ({ type: "response.output_item.done", item })),
      {
        type: "response.completed",
        response: { id: "response", usage: { input_tokens: 10, output_tokens: 5, total_tokens: 15 } },
      },
    ]);
  },
};

const gemini = {
  read: (body) => ({
    tools: (body.tools ?? []).flatMap((tool) => tool.functionDeclarations ?? []).map((tool) => tool.name),
    messages: [{ ...body.systemInstruction, role: "system" }, ...body.contents].map(({ role, parts = [] }) => ({
      role,
      text: parts.flatMap((part) => part.text ?? Object.values(part.functionResponse?.response ?? {})).join("\n"),
    })),
  }),
  write(response, { text, calls = [] }) {
    const parts = [
      ...(text ? [{ text }] : []),
      ...calls.map(({ id, name, input }) => ({ functionCall: { id, name, args: input } })),
    ];
    const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 };
    const answer = { candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }], usageMetadata };
    if (response.req.url.includes(":stream")) stream(response, [answer]);
    else response.end(JSON.stringify(answer));
  },
};

export const protocols = {
  "/v1/chat/completions": chat,
  "/v1/messages": anthropic,
  "/v1/responses": responses,
  gemini,
};

export const protocolAt = (path) => (/generateContent$/i.test(path) ? gemini : protocols[path]);
