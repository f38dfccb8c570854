import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { filesUnder } from "../agreement/compare.js";
import { pythonLibrary } from "../agreement/parsers.js";
import { measure, printTable } from "./measure.js";
import { env, hookEvent, ours, repository, scratch, typescriptFile, write } from "./workplace.js";

/** @import { Job, Step } from "./measure.js" */
/** @typedef {{ name: string, peer: string, target: number, rounds: number, jobs: () => [Job, Job] }} Row */

const modules = new URL("node_modules", import.meta.url).pathname;
const platform = `${process.platform}-${process.arch}`;
const checker = `${modules}/@code-yeongyu/comment-checker/vendor/${platform}/comment-checker`;
const astGrep = `${modules}/@ast-grep/cli-${platform}${process.platform === "linux" ? "-gnu" : ""}/ast-grep`;
const ripgrep = `${modules}/@vscode/ripgrep-${platform}/bin/rg`;
const library = pythonLibrary();

/** @type {(part: string) => (output: string) => boolean} */
const has = (part) => (output) => output.includes(part);

/** @type {(count: number, text: (n: number) => string) => [string, string][]} */
const manyFiles = (count, text) =>
  Array.from({ length: count }, (_, n) => [`src/part${Math.floor(n / 100)}/file${n}.ts`, text(n)]);

/** @type {(script: string, input?: string) => Step} */
const untimed = (script, input) => ({ command: ["sh", "-c", script], input, isUntimed: true });

/**
 * @typedef {object} Call
 * @property {string} tool
 * @property {Record<string, string>} input with a path from the repository's top
 * @property {string} oursSays
 * @property {string} peerSays
 * @property {[string, string][]} [readBefore] files that the session has read
 * @property {NodeJS.ProcessEnv} [variables]
 */

/**
 * One call in a repository of 1,500 files: our two hooks with the host's write between them, and the peer's one hook.
 * Each round starts from a session that has had a prompt and read the file.
 * @param {Call} call
 * @returns {[Job, Job]}
 */
function hooks({ tool, input: relative, oursSays, peerSays, readBefore = [], variables }) {
  const files = [...readBefore, /** @type {[string, string]} */ (["cart.ts", CART])];
  const cwd = repository([...manyFiles(1500 - files.length, (n) => `${CART}export const value = ${n};\n`), ...files]);
  const own = { cwd, env: { ...env, ...variables, HOME: `${cwd}-home` } };
  const command = [ours, "hook", "claude"];
  const send = (/** @type {string} */ input) => String(execFileSync(ours, command.slice(1), { ...own, input }));
  send(JSON.stringify({ ...JSON.parse(hookEvent(cwd, "", {}, "UserPromptSubmit")), prompt: "Check each item" }));
  for (const [file] of files) send(hookEvent(cwd, "Read", { file_path: path.join(cwd, file) }, "PostToolUse"));
  fs.cpSync(own.env.HOME, `${cwd}-start`, { recursive: true });

  const input = relative.file_path ? { ...relative, file_path: path.join(cwd, relative.file_path) } : relative;
  const before = hookEvent(cwd, tool, input);
  const written = JSON.parse(send(before)).hookSpecificOutput?.updatedInput ?? input;
  const text = written.content ?? (written.new_string && CART.replace(written.old_string, written.new_string));
  const steps = [
    untimed(`rm -rf "$HOME" parser.py; cp -Rp "$PWD-start" "$HOME"; cat > cart.ts`, CART),
    { command, input: before },
    ...(text ? [untimed(`cat > ${relative.file_path}`, text)] : []),
    { command, input: hookEvent(cwd, tool, written, "PostToolUse") },
  ];
  const peer = { command: [checker], input: hookEvent(cwd, tool, input, "PostToolUse") };
  return [
    { ...own, steps, isRight: has(oursSays) },
    { ...own, steps: [peer], isRight: has(peerSays) },
  ];
}

/** @type {(text: string, oursSays: string, peerSays: string) => Call} */
const inserting = (text, oursSays, peerSays) => ({
  tool: "Edit",
  input: {
    file_path: "cart.ts",
    old_string: "  let sum = 15;\n",
    new_string: `  let sum = 15;\n${text}  for (const item of items) check(item);\n`,
  },
  oursSays,
  peerSays,
});
const CART = typescriptFile(30);
const SILENCE = "{}\n{}\n";
const PLAIN_EDIT = inserting("", SILENCE, "Success");
const EDIT_WITH_COMMENT = inserting("  // Loop over the items\n", "cart.ts:153 removed", "Loop over the items");
const ARGPARSE = fs.readFileSync(path.join(library, "argparse.py"), "utf8");
/** @type {Call} */
const WRITING_ARGPARSE = {
  tool: "Write",
  input: { file_path: "parser.py", content: ARGPARSE },
  oursSays: "We changed these comments",
  peerSays: "<comment ",
};

/** @type {(call: Pick<Call, "tool" | "input">) => [Job, Job]} */
const besidePlainEdit = (call) => [hooks({ ...PLAIN_EDIT, ...call })[0], hooks(PLAIN_EDIT)[1]];

const libraryFiles = () =>
  filesUnder(library, /\.py$/)
    .map((file) => path.relative(library, file))
    .filter((file) => !file.startsWith("test/"));

/** @type {Row[]} */
const rows = [
  {
    name: "Both hooks of a Read",
    peer: "comment-checker on an edit with no comment",
    target: 0.5,
    rounds: 200,
    jobs: () => besidePlainEdit({ tool: "Read", input: { file_path: "src/part0/file1.ts" } }),
  },
  {
    name: "Both hooks of a read-only shell command",
    peer: "the same",
    target: 0.5,
    rounds: 200,
    jobs: () => besidePlainEdit({ tool: "Bash", input: { command: "git log --oneline | head" } }),
  },
  {
    name: "Both hooks of an edit with no comment, in a 300-line file",
    peer: "comment-checker",
    target: 0.5,
    rounds: 200,
    jobs: () => hooks(PLAIN_EDIT),
  },
  {
    name: "Both hooks of an edit with one comment, removed and proved",
    peer: "comment-checker",
    target: 1,
    rounds: 200,
    jobs: () => hooks(EDIT_WITH_COMMENT),
  },
  {
    name: "That edit with a doc comment too, after 150 large files were read",
    peer: "the same in a new session",
    target: 1.25,
    rounds: 60,
    jobs() {
      const [{ input }, doc] = [EDIT_WITH_COMMENT, "  /** Throws where the tax office would refuse the item. */\n"];
      const new_string = `${input.new_string}${doc}  function check(item: Item): void {}\n`;
      const call = { ...EDIT_WITH_COMMENT, input: { ...input, new_string } };
      const texts = libraryFiles().map((file) => fs.readFileSync(path.join(library, file), "utf8"));
      const large = texts.toSorted((a, b) => b.length - a.length).slice(0, 150);
      return [hooks({ ...call, readBefore: large.map((text, n) => [`lib/large${n}.py`, text]) })[0], hooks(call)[0]];
    },
  },
  {
    name: 'The edit with one comment, with `when = "turn"`',
    peer: "our hooks on the edit with no comment",
    target: 1.5,
    rounds: 200,
    jobs: () => [
      hooks({ ...EDIT_WITH_COMMENT, variables: { COMMENT_JUDGE_WHEN: "turn" }, oursSays: SILENCE })[0],
      hooks(PLAIN_EDIT)[0],
    ],
  },
  {
    name: "Both hooks around a heredoc that writes one file among 50,000",
    peer: "`git status --porcelain`",
    target: 1.5,
    rounds: 15,
    jobs() {
      const cwd = repository(manyFiles(50_000, (n) => `export const value = ${n};\n`));
      const command = "cat > new.ts <<'EOF'\n// Loop over the items\nfor (const item of items) use(item);\nEOF";
      const [before, after] = ["PreToolUse", "PostToolUse"].map((event) => ({
        command: [ours, "hook", "claude"],
        input: hookEvent(cwd, "Bash", { command }, event),
      }));
      return [
        { steps: [before, untimed(command), after, untimed("rm new.ts")], cwd, env, isRight: has("new.ts:1 removed") },
        { steps: [{ command: ["git", "status", "--porcelain"] }], cwd, env, isRight: (output) => output === "" },
      ];
    },
  },
  {
    name: "Both hooks of writing Python's `argparse.py` (2,600 lines)",
    peer: "comment-checker",
    target: 1,
    rounds: 60,
    jobs: () => hooks(WRITING_ARGPARSE),
  },
  {
    name: "`lsp`: start, and give diagnostics for that file",
    peer: "our hooks, as in the row above",
    target: 1,
    rounds: 60,
    jobs() {
      const [hook] = hooks(WRITING_ARGPARSE);
      const textDocument = { uri: pathToFileURL(path.join(hook.cwd, "parser.py")), version: 1, text: ARGPARSE };
      const messages = [
        { id: 1, method: "initialize", params: { capabilities: {} } },
        { method: "initialized", params: {} },
        { method: "textDocument/didOpen", params: { textDocument } },
        { id: 2, method: "shutdown" },
        { method: "exit" },
      ].map((message) => JSON.stringify({ jsonrpc: "2.0", ...message }));
      const input = messages.map((body) => `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`).join("");
      return [
        { ...hook, steps: [hook.steps[0], { command: [ours, "lsp"], input }], isRight: has('"code":"restatement"') },
        hook,
      ];
    },
  },
  {
    name: "Both hooks of a shell command, with the guard's rules",
    peer: "comment-checker on an edit with no comment",
    target: 0.5,
    rounds: 300,
    jobs() {
      const command = "git status --short && npm test 2>&1 | tail -n 20";
      const [hook, peer] = besidePlainEdit({ tool: "Bash", input: { command } });
      const rule = (/** @type {string} */ condition) => ({
        id: condition,
        name: condition,
        trigger: { tool: ["bash"], condition },
        instruction: "Ask first.",
        intercept_level: "L1",
        status: "active",
      });
      const rules = JSON.stringify({ rules: ["dangerous_command", "sudo"].map(rule) });
      write(`${hook.cwd}-start`, [[".tamer/rules.json", rules]]);
      const wasGuarded = () => fs.existsSync(`${hook.env.HOME}/.tamer/hits.jsonl`);
      return [{ ...hook, isRight: (output) => output === SILENCE && wasGuarded() }, peer];
    },
  },
  {
    name: "`check` of Python's standard library as new files",
    peer: "ast-grep, listing comments",
    target: 1,
    rounds: 7,
    jobs() {
      const files = libraryFiles();
      const cwd = repository(
        [],
        files.map((file) => [file, fs.readFileSync(path.join(library, file))]),
      );
      const megabytes = files.reduce((sum, file) => sum + fs.statSync(path.join(library, file)).size / 1e6, 0);
      this.name += ` (${files.length} files, ${megabytes.toFixed(0)} MB)`;
      const rule = "{id: comments, language: python, rule: {kind: comment}}";
      return [
        { steps: [{ command: [ours, "check"] }], cwd, env, isRight: has("added comments") },
        {
          steps: [{ command: [astGrep, "scan", "--inline-rules", rule, "--json=stream"] }],
          cwd,
          env,
          isRight: has("argparse.py"),
        },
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
        { steps: [{ command: [ours, "check"] }], cwd, env, isRight: has("300 added comments") },
        { steps: [{ command: ["git", "status", "--porcelain"] }], cwd, env, isRight: has("file9.ts") },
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
        { steps: [{ command: [ours, "chat", "."] }], cwd, env, isRight: has("file8000.ts") },
        { steps: [{ command: [ripgrep, "@agent", "."] }], cwd, env, isRight: has("file8000.ts") },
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
