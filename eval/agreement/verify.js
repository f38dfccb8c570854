// Holds `comment-judge verify` against the languages' own parsers, on real commits.
//
//   node eval/agreement/verify.js <clones folder> <command> <commits of each kind> <owner/name>...
//
// It takes the latest commits that only change a few Python, TypeScript, JavaScript or Go files and whose subject
// speaks of comments or docs, until the parsers have found enough that are comment-only, and enough that are not.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { git } from "../corpus/clones.js";
import { go, python, typescript } from "./parsers.js";

/** @type {Record<string, import("./parsers.js").Parser>} */
const PARSERS = { ".py": python, ".go": go, ".ts": typescript, ".tsx": typescript, ".js": typescript };
const MAX_FILES = 5;
const MAX_OF_EACH_KIND_IN_A_REPOSITORY = 5;
/** @typedef {{ name: string, texts: string[] }} ChangedFile */

const [clones, command, wanted, ...repos] = process.argv.slice(2);
if (repos.length === 0) {
  console.error("usage: verify.js <clones folder> <command> <commits of each kind> <owner/name>...");
  process.exit(2);
}

/** @param {string} repo @param {string} revision @returns {ChangedFile[] | undefined} */
function changedFiles(repo, revision) {
  const rows = git(clones, repo, ["diff-tree", "-r", "--name-status", "--no-commit-id", revision]).trim().split("\n");
  if (rows.length > MAX_FILES || !rows.every((row) => row[0] === "M" && path.extname(row) in PARSERS)) return;
  return rows.map((row, index) => ({
    name: `f${index}${path.extname(row)}`,
    texts: ["^", ""].map((side) => git(clones, repo, ["show", `${revision}${side}:${row.slice(2)}`])),
  }));
}

/** @param {ChangedFile[]} files */
function verify(files) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "verify-"));
  const write = (/** @type {number} */ side) => {
    for (const { name, texts } of files) fs.writeFileSync(path.join(cwd, name), texts[side]);
  };
  write(0);
  for (const args of [
    ["init", "-q"],
    ["add", "-A"],
    ["commit", "-qm", "before"],
  ])
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], { cwd });
  write(1);
  const verified = spawnSync(path.resolve(command), ["verify", "HEAD"], { cwd, encoding: "utf8" });
  fs.rmSync(cwd, { recursive: true });
  return verified;
}

const kinds = { "comment-only": { commits: 0, agreed: 0 }, other: { commits: 0, agreed: 0 } };
for (const repo of repos) {
  const taken = { "comment-only": 0, other: 0 };
  const log = [
    "log",
    "--no-merges",
    "-n",
    "150",
    "-i",
    "-E",
    "--grep=^.{0,40}(comment|docstring|godoc|jsdoc)",
    "--format=%H",
  ];
  for (const revision of git(clones, repo, log).split("\n").filter(Boolean)) {
    const files = changedFiles(repo, revision);
    const readings = files?.map(({ name, texts }) => PARSERS[path.extname(name)](name, texts));
    if (!files || !readings || readings.flat().includes(null)) continue;
    const kind = readings.every(([old, now]) => old?.code === now?.code) ? "comment-only" : "other";
    if (kinds[kind].commits >= Number(wanted) || taken[kind]++ >= MAX_OF_EACH_KIND_IN_A_REPOSITORY) continue;
    const { status, stdout } = verify(files);
    kinds[kind].commits++;
    if (status === (kind === "other" ? 1 : 0)) kinds[kind].agreed++;
    else console.log(`${repo} ${revision} is ${kind}, but: ${stdout.split("\n")[0]}`);
  }
}
console.log(kinds);
process.exitCode = kinds.other.commits > 0 && kinds.other.agreed === kinds.other.commits ? 0 : 1;
