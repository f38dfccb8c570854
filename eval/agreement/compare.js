import fs from "node:fs";
import path from "node:path";
import { applyVerdicts, findAddedComments, skipReason } from "../../index.js";

const DOCSTRING = /^[ru]?["']/i;
const AWKWARD = [
  "Ends */ or \"\"\" or ''' here \\",
  "Two lines,\nrun()",
  "Reads C:\\Users\\x and é😀\u2028run()",
  'Ends in a quote"',
  "Plain words.",
];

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

/**
 * Removes, then rewrites, every comment that we allow in each file, and asks `parser` whether the code changed.
 * @param {string[]} files
 * @param {import("./parsers.js").Parser} parser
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
    heldBySecondReading: 0,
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
    const ours = linesOf(original.comments ? comments.filter(({ text }) => !DOCSTRING.test(text)) : []);
    const theirs = new Set(original.comments);
    // Parsers differ on whether a shebang is a comment.
    if (change.after.startsWith("#!")) for (const lines of [ours, theirs]) lines.delete(1);
    const missed = [...theirs].filter((line) => !ours.has(line));
    const invented = [...ours].filter((line) => !theirs.has(line));
    disputed.push(...[...missed, ...invented].map((line) => `${file}:${line}`));
    counts.files++;
    counts.commentLines += theirs.size;
    counts.missed += missed.length;
    counts.invented += invented.length;
    counts.comments += comments.length;
    counts.heldBySecondReading += comments.filter((comment) =>
      /second reading/.test(comment.protectedBecause ?? ""),
    ).length;
    counts.removed += removal.applied.length;
    counts.rewritten += rewrite.applied.length;
  }
  return { counts, changed, disputed };
}
