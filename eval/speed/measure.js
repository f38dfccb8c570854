import { spawnSync } from "node:child_process";
import fs from "node:fs";

/** @typedef {{ command: string[], input?: string, isUntimed?: boolean }} Step */

/**
 * @typedef {object} Job
 * @property {Step[]} steps whose times are added up
 * @property {string} cwd
 * @property {NodeJS.ProcessEnv} env
 * @property {(output: string) => boolean} isRight so that a fast failure cannot pass for a fast result
 */

/** @typedef {{ ms: number, megabytes: number }} Measured */

const TIMER = new URL("timer.py", import.meta.url).pathname;

/** @type {(values: number[]) => number} */
export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/**
 * Runs the jobs in turn, `rounds` times after one warm-up, and gives each one's median time and peak memory.
 * @param {Job[]} jobs
 * @param {number} rounds
 * @param {string} scratch
 * @returns {Measured[]}
 */
export function measure(jobs, rounds, scratch) {
  const { stdout, stderr, status } = spawnSync("python3", [TIMER], {
    input: JSON.stringify({ jobs, rounds, scratch }),
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout).map(
    (/** @type {{ ms: number[], megabytes: number }} */ { ms, megabytes }, /** @type {number} */ index) => {
      const output = fs.readFileSync(`${scratch}/output${index}`, "utf8");
      if (!jobs[index].isRight(output))
        throw new Error(`${jobs[index].steps.at(-1)?.command.join(" ")} gave a wrong result: ${output.slice(0, 400)}`);
      return { ms: median(ms), megabytes };
    },
  );
}

/**
 * @param {(string | number)[][]} rows
 * @returns {void}
 */
export function printTable([head, ...rows]) {
  for (const row of [head, head.map(() => "---"), ...rows]) console.log(`| ${row.join(" | ")} |`);
  console.log();
}
