// Turns labelled sheets into the committed pointers and labels, and says how far two labellers agree.
import fs from "node:fs";
import path from "node:path";
import { readJsonLines, writeJsonLines } from "./clones.js";

/** @type {Record<string, string>} */
const VERDICTS = { k: "keep", x: "remove", w: "rewrite" };
/** @type {Record<string, string>} */
const RULES = {
  res: "restatement",
  doc: "doc-restatement",
  ban: "banner",
  test: "test-label",
  dead: "dead-code",
  hist: "history",
  chat: "chatter",
  ref: "reference",
  long: "too-long",
};

/** @typedef {{ accept: string[], rule?: string }} Label */

/** @param {string} folder @param {string} prefix @returns {Map<number, Label>} by the comment's number */
function readLabels(folder, prefix) {
  const labels = new Map();
  for (const name of fs.readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    if (!path.basename(name).startsWith(prefix) || !name.endsWith(".labels")) continue;
    for (const line of fs.readFileSync(path.join(folder, name), "utf8").trim().split("\n")) {
      const [, number, letters, rule] = /^(\d+) ([kxw]+)(?: (\w+))?\s*$/.exec(line) ?? [];
      if (!number || (rule && !RULES[rule])) throw new Error(`${name}: "${line}" is no label; see labelling.md`);
      labels.set(Number(number), { accept: [...letters].map((letter) => VERDICTS[letter]), rule: RULES[rule] });
    }
  }
  return labels;
}

/** @param {Record<string, number[]>} linesByKey @param {string} key @param {number} line */
function addLine(linesByKey, key, line) {
  linesByKey[key] = [...(linesByKey[key] ?? []), line].sort((a, b) => a - b);
}

/** @param {[Label, Label][]} pairs */
function printAgreement(pairs) {
  /** @param {string} what @param {(first: string[], second: string[]) => boolean} agree */
  const print = (what, agree) => {
    const count = pairs.filter(([first, second]) => agree(first.accept, second.accept)).length;
    console.log(`${what}: ${count} of ${pairs.length}`);
  };
  print("same best verdict", (first, second) => first[0] === second[0]);
  for (const verdict of Object.values(VERDICTS)) {
    print(
      `agree whether to accept ${verdict}`,
      (first, second) => first.includes(verdict) === second.includes(verdict),
    );
  }
}

const [drawn, sheets] = process.argv.slice(2);
if (!sheets) {
  console.error("usage: collect.js <drawn.jsonl> <folder of sheets and labels>");
  process.exit(2);
}
const firstLabels = readLabels(sheets, "first");
const secondLabels = readLabels(sheets, "second");
const files = new Map();
/** @type {Map<string, string>} */
const setOfRepo = new Map();
/** @type {[Label, Label][]} */
const pairs = [];
for (const [index, { repo, revision, date, path, line, set }] of readJsonLines(drawn).entries()) {
  const first = firstLabels.get(index + 1);
  if (!first) throw new Error(`comment ${index + 1} has no label`);
  const key = `${repo} ${revision} ${path}`;
  const file = files.get(key) ?? { repo, revision, date, path, lines: {} };
  files.set(key, file);
  setOfRepo.set(repo, set);
  addLine(file.lines, first.accept.join("|"), line);
  if (first.rule) {
    file.rules ??= {};
    addLine(file.rules, first.rule, line);
  }
  const second = secondLabels.get(index + 1);
  if (second) {
    file.second ??= {};
    addLine(file.second, second.accept.join("|"), line);
    pairs.push([first, second]);
  }
}
const sorted = [...files.keys()].sort().map((key) => files.get(key));
for (const set of new Set(setOfRepo.values())) {
  const own = sorted.filter(({ repo }) => setOfRepo.get(repo) === set);
  writeJsonLines(new URL(`${set}.jsonl`, import.meta.url), own);
}
printAgreement(pairs);
