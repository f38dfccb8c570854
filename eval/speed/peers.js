import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { filesUnder } from "../agreement/compare.js";
import { pythonLibrary } from "../agreement/parsers.js";
import { measure, printTable } from "./measure.js";
import { env, hookEvent, ours, repository, scratch, typescriptFile, write } from "./workplace.js";

/** @typedef {import("./measure.js").Job} Job */
/** @typedef {{ name: string, peer: string, target: number, rounds: number, jobs: () => [Job, Job] }} Row */

const modules = new URL("node_modules", import.meta.url).pathname;
const platform = `${process.platform}-${process.arch}`;
const checker = `${modules}/@code-yeongyu/comment-checker/vendor/${platform}/comment-checker`;
const astGrep = `${modules}/@ast-grep/cli-${platform}${process.platform === "linux" ? "-gnu" : ""}/ast-grep`;
const ripgrep = `${modules}/@vscode/ripgrep-${platform}/bin/rg`;
const library = pythonLibrary();

/** @type {(part: string) => (output: string) => boolean} */
const has = (part) => (output) => output.includes(part);

/**
 * The same call for our hook and the peer's.
 * @param {string} tool
 * @param {(file: string) => object} input
 * @param {string} oursSays
 * @param {string} peerSays
 * @returns {[Job, Job]}
 */
function hooks(tool, input, oursSays, peerSays) {
  const cwd = repository([["cart.ts", typescriptFile(30)]]);
  const call = input(path.join(cwd, "cart.ts"));
  return [
    { command: [ours, "hook", "claude"], cwd, env, input: hookEvent(cwd, tool, call), isRight: has(oursSays) },
    { command: [checker], cwd, env, input: hookEvent(cwd, tool, call, "PostToolUse"), isRight: has(peerSays) },
  ];
}

/** @type {(text: string) => (file: string) => object} */
const inserting = (text) => (file_path) => ({
  file_path,
  old_string: "  let sum = 15;\n",
  new_string: `  let sum = 15;\n${text}  for (const item of items) check(item);\n`,
});
const plainEdit = () => hooks("Edit", inserting(""), "{}", "Success");

/** @type {(count: number, text: (n: number) => string) => [string, string][]} */
const manyFiles = (count, text) =>
  Array.from({ length: count }, (_, n) => [`src/part${Math.floor(n / 100)}/file${n}.ts`, text(n)]);

const editWithComment = () =>
  hooks("Edit", inserting("  // Loop over the items\n"), "updatedInput", "Loop over the items");

const argparse = () => fs.readFileSync(path.join(library, "argparse.py"), "utf8");
const writingArgparse = () =>
  hooks(
    "Write",
    (file) => ({ file_path: file.replace("cart.ts", "parser.py"), content: argparse() }),
    "updatedInput",
    "<comment ",
  );

/** @type {(job: Job, input: string) => void} */
const sendHook = ({ cwd, env }, input) => void execFileSync(ours, ["hook", "claude"], { cwd, env, input });

/** @type {Row[]} */
const rows = [
  {
    name: "Hook, an edit with no comment in a 300-line file",
    peer: "comment-checker",
    target: 0.5,
    rounds: 300,
    jobs: plainEdit,
  },
  {
    name: "Hook, one comment in that file: judged, removed, proved",
    peer: "comment-checker",
    target: 1,
    rounds: 300,
    jobs: editWithComment,
  },
  {
    name: "That hook after the session has read 500 files",
    peer: "the same in a new session",
    target: 1.5,
    rounds: 100,
    jobs() {
      const [[aged], [fresh]] = [editWithComment(), editWithComment()];
      const files = manyFiles(500, (n) => `${typescriptFile(30)}export const value = ${n};\n`);
      write(aged.cwd, files);
      for (const [file] of files)
        sendHook(aged, hookEvent(aged.cwd, "Read", { file_path: path.join(aged.cwd, file) }, "PostToolUse"));
      return [aged, fresh];
    },
  },
  {
    name: 'That hook with `when = "turn"`',
    peer: "our hook on the edit with no comment",
    target: 1.5,
    rounds: 300,
    jobs: () => [
      { ...editWithComment()[0], env: { ...env, COMMENT_JUDGE_WHEN: "turn" }, isRight: has("{}") },
      plainEdit()[0],
    ],
  },
  {
    name: "Hook, a read-only shell command",
    peer: "comment-checker, as in the first row",
    target: 0.5,
    rounds: 300,
    jobs() {
      const [hook, peer] = plainEdit();
      return [{ ...hook, input: hookEvent(hook.cwd, "Bash", { command: "grep -n '// Loop' cart.ts | head" }) }, peer];
    },
  },
  {
    name: "Both hooks around a heredoc that writes one file among 50,000",
    peer: "`git status --porcelain`",
    target: 1.5,
    rounds: 15,
    jobs() {
      const cwd = repository(manyFiles(50_000, (n) => `export const value = ${n};\n`));
      const command = "cat > new.ts <<'EOF'\n// Loop over the items\nfor (const item of items) use(item);\nEOF";
      const send = `"$0" hook claude <<<"$1"; ${command}\n"$0" hook claude <<<"$2"; rm new.ts`;
      const events = ["PreToolUse", "PostToolUse"].map((event) => hookEvent(cwd, "Bash", { command }, event));
      return [
        { command: ["bash", "-c", send, ours, ...events], cwd, env, isRight: has("new.ts:1 removed") },
        { command: ["git", "status", "--porcelain"], cwd, env, isRight: (output) => output === "" },
      ];
    },
  },
  {
    name: "Hook, writing Python's `argparse.py` (2,600 lines)",
    peer: "comment-checker",
    target: 1,
    rounds: 60,
    jobs: writingArgparse,
  },
  {
    name: "`lsp`: start, and give diagnostics for that file",
    peer: "our hook, as in the row above",
    target: 1,
    rounds: 60,
    jobs() {
      const [hook] = writingArgparse();
      const textDocument = { uri: pathToFileURL(path.join(hook.cwd, "parser.py")), version: 1, text: argparse() };
      const messages = [
        { id: 1, method: "initialize", params: { capabilities: {} } },
        { method: "initialized", params: {} },
        { method: "textDocument/didOpen", params: { textDocument } },
        { id: 2, method: "shutdown" },
        { method: "exit" },
      ].map((message) => JSON.stringify({ jsonrpc: "2.0", ...message }));
      const input = messages.map((body) => `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`).join("");
      return [{ ...hook, command: [ours, "lsp"], input, isRight: has('"code":"restatement"') }, hook];
    },
  },
  {
    name: "Guard, rules only, on a shell command",
    peer: "comment-checker, as in the first row",
    target: 0.5,
    rounds: 300,
    jobs() {
      const [hook, peer] = plainEdit();
      const rule = (/** @type {string} */ condition) => ({
        id: condition,
        name: condition,
        trigger: { tool: ["bash"], condition },
        instruction: "Ask first.",
        intercept_level: "L1",
        status: "active",
      });
      const HOME = path.join(scratch, "guarded");
      write(HOME, [[".tamer/rules.json", JSON.stringify({ rules: ["dangerous_command", "sudo"].map(rule) })]]);
      const input = hookEvent(hook.cwd, "Bash", { command: "git status --short && npm test 2>&1 | tail -n 20" });
      return [
        {
          ...hook,
          env: { ...env, HOME },
          input,
          isRight: (output) => output === "{}\n" && fs.existsSync(`${HOME}/.tamer/hits.jsonl`),
        },
        peer,
      ];
    },
  },
  {
    name: "`check` of Python's standard library as new files",
    peer: "ast-grep, listing comments",
    target: 1,
    rounds: 7,
    jobs() {
      const files = filesUnder(library, /\.py$/)
        .map((file) => path.relative(library, file))
        .filter((file) => !file.startsWith("test/"));
      const cwd = repository(
        [],
        files.map((file) => [file, fs.readFileSync(path.join(library, file))]),
      );
      const megabytes = files.reduce((sum, file) => sum + fs.statSync(path.join(library, file)).size / 1e6, 0);
      this.name += ` (${files.length} files, ${megabytes.toFixed(0)} MB)`;
      const rule = "{id: comments, language: python, rule: {kind: comment}}";
      return [
        { command: [ours, "check"], cwd, env, isRight: has("added comments") },
        { command: [astGrep, "scan", "--inline-rules", rule, "--json=stream"], cwd, env, isRight: has("argparse.py") },
      ];
    },
  },
  {
    name: "`check` of 10 changed files among 50,000",
    peer: "`git status --porcelain`",
    target: 3,
    rounds: 15,
    jobs() {
      const cwd = repository(
        manyFiles(50_000, (n) => `export const value = ${n};\n`),
        manyFiles(10, () => typescriptFile(30)),
      );
      return [
        { command: [ours, "check"], cwd, env, isRight: has("300 added comments") },
        { command: ["git", "status", "--porcelain"], cwd, env, isRight: has("file9.ts") },
      ];
    },
  },
  {
    name: "`chat` on 10,000 files with five messages",
    peer: "`rg @agent`",
    target: 1.5,
    rounds: 15,
    jobs() {
      const cwd = repository(
        manyFiles(10_000, (n) => (n % 2000 === 0 ? "// @agent rename this\n" : "") + typescriptFile(10)),
      );
      return [
        { command: [ours, "chat", "."], cwd, env, isRight: has("file8000.ts") },
        { command: [ripgrep, "@agent", "."], cwd, env, isRight: has("file8000.ts") },
      ];
    },
  },
];

/**
 * @param {RegExp} wanted
 * @returns {void}
 */
export function besidePeers(wanted) {
  const table = rows
    .filter((row) => wanted.test(row.name))
    .map((row) => {
      const [own, peer] = measure(row.jobs(), row.rounds, scratch);
      const ratio = own.ms / peer.ms;
      const show = (/** @type {import("./measure.js").Measured} */ { ms, megabytes }) =>
        `${ms.toFixed(ms < 100 ? 1 : 0)} ms, ${megabytes.toFixed(0)} MB`;
      return [
        row.name,
        show(own),
        row.peer,
        show(peer),
        `${ratio.toFixed(2)}×`,
        `${row.target}×${ratio <= row.target ? "" : ", missed"}`,
      ];
    });
  printTable([["Work", "Ours", "Beside", "Theirs", "Ratio", "Target"], ...table]);
}
