import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { executablePath } from "../../native.js";
import { run } from "../../scripts/run.js";

/** As the platform's package ships it. */
export const ours = executablePath();
export const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "comment-judge-speed-")));
process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));
export const env = { HOME: path.join(scratch, "home"), PATH: process.env.PATH, COMMENT_JUDGE_BACKEND: "builtin" };

/**
 * @param {string} folder
 * @param {Iterable<[string, string | Buffer]>} files
 * @returns {void}
 */
export function write(folder, files) {
  for (const [name, content] of files) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
}

/**
 * @param {[string, string | Buffer][]} committed
 * @param {[string, string | Buffer][]} [changed]
 * @returns {string} the folder of a new repository
 */
export function repository(committed, changed = []) {
  const cwd = fs.mkdtempSync(path.join(scratch, "repo"));
  const settings = ["user.name=bench", "user.email=bench@example.com", "gc.auto=0"].flatMap((setting) => [
    "-c",
    setting,
  ]);
  const git = (/** @type {string[]} */ ...args) => run("git", [...settings, ...args], { cwd, env });
  write(cwd, committed);
  // Files as new as the index would have git read them all again on every run.
  for (const [name] of committed) fs.utimesSync(path.join(cwd, name), 1e9, 1e9);
  git("init", "-q", "-b", "main");
  git("add", "-A");
  git("commit", "-q", "--allow-empty", "-m", "start");
  write(cwd, changed);
  return cwd;
}

/**
 * @param {string} cwd
 * @param {string} tool
 * @param {object} input
 * @param {string} [event]
 * @returns {string}
 */
export function hookEvent(cwd, tool, input, event = "PreToolUse") {
  return JSON.stringify({
    session_id: path.basename(cwd),
    cwd,
    hook_event_name: event,
    tool_name: tool,
    tool_input: input,
    tool_use_id: "call",
  });
}

/**
 * @param {number} functions each of ten lines, one of them a comment
 * @returns {string}
 */
export function typescriptFile(functions) {
  const one = (/** @type {number} */ n) => `export function total${n}(items: Item[], rate: number): number {
  let sum = ${n};
  for (const item of items) {
    // Rounded per line because tax office ${n} rejects totals that differ.
    sum += Math.round(item.cents * rate);
  }
  report("total${n}", { sum, count: items.length });
  return sum;
}

`;
  return Array.from({ length: functions }, (_, n) => one(n)).join("");
}
