import { pathToFileURL } from "node:url";
import { command, until } from "./scratch.js";

/** The editor's side of the Language Server Protocol. */
export class Editor {
  #requests = 0;
  #versions = 0;

  static async start(t, project, capabilities = {}) {
    const editor = new Editor(project);
    t.after(() => editor.running.child.kill());
    await editor.request("initialize", { capabilities });
    editor.send({ method: "initialized", params: {} });
    return editor;
  }

  constructor(project) {
    this.project = project;
    this.running = project.start(command, ["lsp"], { input: null });
  }

  get messages() {
    const messages = [];
    for (let rest = Buffer.from(this.running.output.stdout); ; ) {
      const [header, length] = rest.toString("latin1", 0, 40).match(/^Content-Length: (\d+)\r\n\r\n/) ?? [];
      const end = header?.length + Number(length);
      if (!(end <= rest.length)) return messages;
      messages.push(JSON.parse(rest.subarray(header.length, end)));
      rest = rest.subarray(end);
    }
  }

  send(message) {
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    this.running.child.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }

  request(method, params) {
    const id = ++this.#requests;
    this.send({ id, method, params });
    return until(() => this.messages.find((message) => message.id === id), `the answer to ${method}`);
  }

  uri(file) {
    return pathToFileURL(this.project.path(file)).href;
  }

  /** Opens or changes a file, and gives its diagnostics. */
  async type(file, text) {
    const textDocument = { uri: this.uri(file), version: ++this.#versions };
    if (this.#published(file)) {
      this.send({ method: "textDocument/didChange", params: { textDocument, contentChanges: [{ text }] } });
    } else this.send({ method: "textDocument/didOpen", params: { textDocument: { ...textDocument, text } } });
    await until(() => this.#published(file)?.version === textDocument.version, "diagnostics");
    return this.diagnostics(file);
  }

  diagnostics(file) {
    return this.#published(file).diagnostics;
  }

  async actions(file, line, only) {
    const range = { start: { line, character: 0 }, end: { line, character: 0 } };
    const params = { textDocument: { uri: this.uri(file) }, range, context: { diagnostics: [], only } };
    return (await this.request("textDocument/codeAction", params)).result;
  }

  #published(file) {
    const isIt = ({ method, params }) => method === "textDocument/publishDiagnostics" && params.uri === this.uri(file);
    return this.messages.findLast(isIt)?.params;
  }
}

/** JavaScript counts in UTF-16, as the protocol does. */
export function applyEdits(text, edits) {
  const lines = text.split(/(?<=\n)/);
  const offset = ({ line, character }) => lines.slice(0, line).join("").length + character;
  const apply = (text, { range, newText }) =>
    text.slice(0, offset(range.start)) + newText + text.slice(offset(range.end));
  return edits.reduceRight(apply, text);
}
