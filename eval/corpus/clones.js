import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const AGENT = /claude|codex|copilot|cursor|devin-ai|opencode|openhands|ampcode|jules\[bot\]/i;

/** @typedef {{ revision: string, date: string, agent: string }} Commit */
/** @typedef {{ repo: string, licence: string, split: string, head: string }} Repository */

/** @param {string | URL} file */
export function readJsonLines(file) {
  const lines = fs.readFileSync(file, "utf8").split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

/** @param {string | URL} file @param {object[]} records */
export function writeJsonLines(file, records) {
  fs.writeFileSync(file, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
}

/** @type {Repository[]} */
export const repositories = readJsonLines(new URL("repositories.jsonl", import.meta.url));

/**
 * @param {string} clones holds a git directory `owner+name/repo` for each repository
 * @param {string} repo
 * @param {string[]} args
 */
export function git(clones, repo, args) {
  const gitDir = path.join(clones, repo.replace("/", "+"), "repo");
  return execFileSync("git", ["--git-dir", gitDir, ...args], { encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" });
}

/** @param {string} clones @param {Repository} repository @returns {Commit[]} */
export function agentCommits(clones, { repo, head }) {
  const format = "--format=%H %cs %an %(trailers:key=Co-authored-by,separator=%x2C)";
  const commits = [];
  for (const line of git(clones, repo, ["log", "--no-merges", "--since=2025-01-01", format, head]).split("\n")) {
    const [revision, date] = line.split(" ");
    const agent = AGENT.exec(line);
    if (agent) commits.push({ revision, date, agent: agent[0].toLowerCase() });
  }
  return commits;
}
