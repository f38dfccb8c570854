import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { applyVerdicts, findAddedComments, skipReason } from "../../index.js";

/** @typedef {{ code: string, comments: number[] } | null} Reading `null` where the parser finds a syntax error */
/** @typedef {(name: string, texts: string[]) => Reading[]} Parser */

const AWKWARD = [
  "Ends */ or \"\"\" or ''' here \\",
  "Two lines,\nrun()",
  "Reads C:\\Users\\x and é😀\u2028run()",
  'Ends in a quote"',
  "Plain words.",
];
const here = path.dirname(fileURLToPath(import.meta.url));

/**
 * @param {string} folder
 * @param {RegExp} wanted
 * @returns {string[]}
 */
export function filesUnder(folder, wanted) {
  return fs
    .readdirSync(folder, { withFileTypes: true })
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const file = path.join(folder, entry.name);
      if (entry.isDirectory()) return entry.name === "site-packages" ? [] : filesUnder(file, wanted);
      return entry.isFile() && wanted.test(entry.name) ? [file] : [];
    });
}

/** @returns {string} */
export function pythonLibrary() {
  return execFileSync("python3", ["-c", "import os; print(os.path.dirname(os.__file__))"], { encoding: "utf8" }).trim();
}

/** @type {Parser} */
export function python(_name, texts) {
  const input = texts.map((text) => `${JSON.stringify(text)}\n`).join("");
  const output = execFileSync("python3", ["-X", "utf8", path.join(here, "python.py")], { input, encoding: "utf8" });
  return output
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** @type {Parser} */
export function typescript(name, texts) {
  return texts.map((text) => {
    const file = ts.createSourceFile(name, text, {
      languageVersion: ts.ScriptTarget.Latest,
      jsDocParsingMode: ts.JSDocParsingMode.ParseNone,
    });
    if (/** @type {any} */ (file).parseDiagnostics.length > 0) return null;
    /** @type {(string | number)[]} */
    const code = [];
    const lines = new Set();
    /** @type {(node: ts.Node) => void} */
    const visit = (node) => {
      const children = node.getChildren(file);
      code.push(
        node.kind,
        children.length === 0 && node.kind !== ts.SyntaxKind.SyntaxList ? node.getText(file) : children.length,
      );
      if (children.length > 0) return children.forEach(visit);
      const comments = [
        ts.getLeadingCommentRanges(text, node.pos),
        ts.getTrailingCommentRanges(text, node.pos),
      ].flatMap((found) => found ?? []);
      for (const { pos, end } of comments) {
        const [first, last] = [pos, end].map((offset) => file.getLineAndCharacterOfPosition(offset).line + 1);
        for (let line = first; line <= last; line++) lines.add(line);
      }
    };
    visit(file);
    return { code: code.join("\0"), comments: [...lines] };
  });
}

/**
 * Removes, then rewrites, every comment that we allow in each file, and asks `parser` whether the code changed.
 * @param {string[]} files
 * @param {Parser} parser
 * @returns {{ counts: Record<string, number>, changed: string[], disputed: string[] }}
 */
export function compare(files, parser) {
  const counts = {
    files: 0,
    skipped: 0,
    commentLines: 0,
    missed: 0,
    invented: 0,
    comments: 0,
    removed: 0,
    rewritten: 0,
  };
  /** @type {string[][]} */
  const [changed, disputed] = [[], []];
  for (const file of files) {
    const change = { path: `a${path.extname(file)}`, before: "", after: fs.readFileSync(file, "utf8") };
    const comments = findAddedComments(change);
    const removal = applyVerdicts(
      change,
      comments.map(({ id }) => ({ id, action: "remove" })),
    );
    const rewrite = applyVerdicts(
      change,
      comments.map(({ id }, n) => ({ id, action: "rewrite", rewrite: AWKWARD[n % AWKWARD.length] })),
    );
    const [original, ...results] =
      comments.length === 0 && skipReason(change)
        ? []
        : parser(change.path, [change.after, removal.text, rewrite.text]);
    if (!original) {
      counts.skipped++;
      continue;
    }
    if (results.some((result) => result?.code !== original.code)) changed.push(file);
    const linesOf = (/** @type {typeof comments} */ some) =>
      new Set(some.flatMap(({ line, endLine }) => Array.from({ length: endLine - line + 1 }, (_, n) => line + n)));
    const marked = comments.filter(
      ({ text }) => /^(#(?!!)|\/|\{)/.test(text) || (parser === python && text.startsWith("#!")),
    );
    const [ours, theirs] = [linesOf(marked), new Set(original.comments)];
    const missed = [...theirs].filter((line) => !ours.has(line));
    const invented = [...ours].filter((line) => !theirs.has(line));
    disputed.push(...[...missed, ...invented].map((line) => `${file}:${line}`));
    counts.files++;
    counts.commentLines += theirs.size;
    counts.missed += missed.length;
    counts.invented += invented.length;
    counts.comments += comments.length;
    counts.removed += removal.applied.length;
    counts.rewritten += rewrite.applied.length;
  }
  return { counts, changed, disputed };
}
