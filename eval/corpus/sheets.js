// Lays drawn comments out for labelling. A comment's number is its line in the drawn file.
import fs from "node:fs";
import path from "node:path";
import { git, readJsonLines } from "./clones.js";

const LABELLERS = 4;
const MAX_SHEET_CHARS = 75_000;
const LINES_BEFORE = 2;
const LINES_AFTER = 6;
const MAX_CODE_CHARS = 110;
const MAX_COMMENT_LINES = 40;

/** @param {string} text the whole file @param {{ path: string, line: number, endLine: number }} comment */
function excerpt(text, comment) {
  const lines = text.split(/\r?\n/).map((line) => line.replaceAll("\t", "  ").trimEnd());
  const own = lines.slice(comment.line - 1, comment.endLine);
  const isDocstring = /^\s*r?"""/.test(own[0]);
  const linesBefore = isDocstring ? 2 * LINES_BEFORE : LINES_BEFORE;
  const above = lines.slice(Math.max(0, comment.line - 1 - linesBefore), comment.line - 1);
  const below = lines.slice(comment.endLine, comment.endLine + LINES_AFTER);
  const indents = [...above, ...own, ...below].filter(Boolean).map((line) => line.search(/\S/));
  const margin = Math.min(...indents);
  /** @param {string} line */
  const asCode = (line) => ` ${line.slice(margin, margin + MAX_CODE_CHARS)}`.trimEnd();
  const marked = own.slice(0, MAX_COMMENT_LINES).map((line) => `>${line.slice(margin)}`);
  if (own.length > MAX_COMMENT_LINES) marked.push(`>[${own.length - MAX_COMMENT_LINES} more lines]`);
  return [...above.filter(Boolean).map(asCode), ...marked, ...below.filter(Boolean).map(asCode)].join("\n");
}

/** @param {string} folder @param {string} prefix @param {string[]} entries */
function writeSheets(folder, prefix, entries) {
  const sheets = [""];
  for (const entry of entries) {
    if (sheets[sheets.length - 1].length + entry.length > MAX_SHEET_CHARS) sheets.push("");
    sheets[sheets.length - 1] += entry;
  }
  fs.mkdirSync(folder, { recursive: true });
  for (const [index, sheet] of sheets.entries()) {
    fs.writeFileSync(path.join(folder, `${prefix}-${String(index + 1).padStart(2, "0")}.txt`), sheet);
  }
}

const [clones, drawn, output] = process.argv.slice(2);
if (!output) {
  console.error("usage: sheets.js <clones> <drawn.jsonl> <folder>");
  process.exit(2);
}
const entries = readJsonLines(drawn).map((comment, index) => {
  const text = git(clones, comment.repo, ["show", `${comment.revision}:${comment.path}`]);
  const shortPath = comment.path.split("/").slice(-2).join("/");
  return `@@ ${index + 1} ${shortPath}:${comment.line}\n${excerpt(text, comment)}\n`;
});
const share = Math.ceil(entries.length / LABELLERS);
for (let labeller = 0; labeller < LABELLERS; labeller++) {
  const own = entries.slice(labeller * share, (labeller + 1) * share);
  const everyTenth = own.filter((_, index) => index % 10 === 0);
  const nextLabeller = (labeller + 1) % LABELLERS;
  writeSheets(path.join(output, String(labeller + 1)), "first", own);
  writeSheets(path.join(output, String(nextLabeller + 1)), "second", everyTenth);
}
