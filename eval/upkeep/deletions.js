// Deletes labelled comments from real files while editing the code near them, as input for the replay.
import { git, readJsonLines, writeJsonLines } from "../corpus/clones.js";

const KEYWORD = /^(return|const|await|async|class|match|while|super|false|import|export|static|public|private|guard)$/;

/** @typedef {(lines: string[], at: number) => void} Edit changes the code that starts on `lines[at]` */

/** @param {string[]} lines @param {number} at */
function paragraphEnd(lines, at) {
  const blank = lines.findIndex((line, index) => index > at && line.trim() === "");
  return blank === -1 ? lines.length : blank;
}

/** @type {Edit} */
function rename(lines, at) {
  const code = lines.slice(at, at + 2).join("\n");
  const name = code.match(/\b[a-z]\w{4,}\b/g)?.find((word) => !KEYWORD.test(word));
  if (!name) return insert(lines, at);
  const word = new RegExp(`\\b${name}\\b`, "g");
  lines.forEach((line, index) => {
    lines[index] = line.replace(word, "other");
  });
}

/** @type {Edit} */
function insert(lines, at) {
  const indent = lines[at].match(/^\s*/)?.[0];
  lines.splice(at + 1, 0, `${indent}record(metrics, started);`);
  lines.splice(at, 0, `${indent}started = now();`);
}

/** @type {Edit} */
function wrap(lines, at) {
  const end = paragraphEnd(lines, at);
  const inner = lines.slice(at, end).map((line) => `    ${line}`);
  lines.splice(at, end - at, "if (enabled) {", ...inner, "}");
}

/** @type {Edit} */
function move(lines, at) {
  const moved = lines.splice(at, paragraphEnd(lines, at) - at);
  lines.push(...moved, "");
}

/** @type {Edit} */
function replaceNextLine(lines, at) {
  lines[at + 1] = "result = recompute(input, options);";
}

const EDITS = [rename, insert, wrap, move, replaceNextLine];

const [clones, reasons, output] = process.argv.slice(2);
if (!output) {
  console.error("usage: deletions.js <clones> <reasons.jsonl> <deletions.jsonl>");
  process.exit(2);
}
const deletions = [];
for (const { repo, revision, path, line, endLine } of readJsonLines(reasons)) {
  const before = git(clones, repo, ["rev-parse", `${revision}:${path}`]).trim();
  const lines = git(clones, repo, ["cat-file", "blob", before]).split("\n");
  lines.splice(line - 1, endLine - line + 1);
  const edit = EDITS[deletions.length % EDITS.length];
  edit(
    lines,
    lines.findIndex((text, index) => index >= line - 1 && text.trim() !== ""),
  );
  const files = [{ path, before, after: before, text: lines.join("\n") }];
  deletions.push({ repo, revision: `${revision}:${path}:${line} ${edit.name}`, prompt: "", files });
}
writeJsonLines(output, deletions);
