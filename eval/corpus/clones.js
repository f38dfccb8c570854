import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

/** @typedef {{ repo: string, licence: string, split: "training" | "held-out", head: string }} Repository */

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
