import fs from "node:fs";
import path from "node:path";
import { measure, printTable } from "./measure.js";
import { env, ours, repository, scratch, typescriptFile } from "./workplace.js";

const MAX_RATIO = 3;
const MAX_GROWTH = 12;
const ROUNDS = 5;

/** @typedef {import("./measure.js").Job} Job */

/**
 * @param {number} count of files
 * @returns {[Job, Job]} a check of them as new files, and a check after their folder was moved
 */
function movedFolder(count) {
  /** @type {(folder: string) => [string, string][]} */
  const files = (folder) =>
    Array.from({ length: count }, (_, n) => [
      `${folder}/file${n}.ts`,
      typescriptFile(30).replaceAll("total", `file${n}Total`),
    ]);
  const moved = repository(files("old"));
  fs.renameSync(path.join(moved, "old"), path.join(moved, "new"));
  /** @type {(cwd: string, comments: number) => Job} */
  const check = (cwd, comments) => ({
    steps: [{ command: [ours, "check", "--format", "json"] }],
    cwd,
    env,
    isRight: (output) => JSON.parse(output).comments.length === comments,
  });
  return [check(repository([], files("new")), 30 * count), check(moved, 0)];
}

/**
 * @param {number} count of comments in one file
 * @returns {[Job, Job]} their removal, on an empty journal, and its undoing
 */
function undoing(count) {
  const one = (/** @type {number} */ n) =>
    `function f${n}(items) {\n  start(${n});\n  // Loop over the items\n  for (const item of items) use(item);\n}\n`;
  const cwd = repository([], [["a.js", Array.from({ length: count }, (_, n) => one(n)).join("")]]);
  const own = { ...env, XDG_STATE_HOME: `${cwd}-state` };
  /** @type {(script: string, isRight: Job["isRight"]) => Job} */
  const job = (script, isRight) => ({ steps: [{ command: ["sh", "-c", script, ours] }], cwd, env: own, isRight });
  return [
    job('rm -rf "$XDG_STATE_HOME"; exec "$0" check --fix', (output) => output.includes(`Fixed ${count} comments`)),
    job('exec "$0" undo --edit', (output) => output.match(/^Put the comment back/gm)?.length === count),
  ];
}

const rows = [
  { name: "`check` of a moved folder of 100 files", beside: "the same files as new", size: 100, jobs: movedFolder },
  { name: "`undo --edit` of 1,000 removals in one file", beside: "their `--fix`", size: 1000, jobs: undoing },
];

/**
 * @param {RegExp} wanted
 * @returns {void}
 */
export function scale(wanted) {
  /** @type {(ratio: number, target: number) => string} */
  const times = (ratio, target) => `${ratio.toFixed(1)}×${ratio <= target ? "" : ", missed"}`;
  const table = rows
    .filter(({ name }) => wanted.test(name))
    .map(({ name, beside, size, jobs }) => {
      const [[base, own], [largeBase, large]] = [size, 10 * size].map((count) => measure(jobs(count), ROUNDS, scratch));
      return [
        name,
        `${own.ms.toFixed(0)} ms, ${own.megabytes.toFixed(0)} MB`,
        beside,
        times(own.ms / base.ms, MAX_RATIO),
        times(large.ms / largeBase.ms, MAX_RATIO),
        times(large.ms / own.ms, MAX_GROWTH),
        times(large.megabytes / own.megabytes, MAX_GROWTH),
      ];
    });
  printTable([
    ["Work", "Ours", "Beside", "Ratio", "At ten times the size", "Growth in time", "Growth in memory"],
    ...table,
  ]);
}
