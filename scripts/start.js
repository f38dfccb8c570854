import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { executablePath } from "../native.js";
import "./build.js";
import { checkout, run } from "./run.js";

/** @returns {string} a new repository whose branch turns `docs/example/before` into `docs/example/after` */
function exampleBranch() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "comment-judge-example-"));
  process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true }));
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  const identity = ["-c", "user.name=example", "-c", "user.email=example@example.com"];
  const git = (/** @type {string[]} */ ...args) => run("git", [...identity, ...args], { cwd: folder, env });
  git("init", "--quiet", "--initial-branch=main");
  for (const state of ["before", "after"]) {
    if (state === "after") git("checkout", "--quiet", "-b", "add-discounts");
    fs.cpSync(path.join(checkout, "docs", "example", state), folder, { recursive: true });
    git("add", "--all");
    git("commit", "--quiet", "--message", state);
  }
  return folder;
}

const [repository, ...rest] = process.argv.slice(2);
const cwd = repository ? path.resolve(process.env.INIT_CWD ?? ".", repository) : exampleBranch();
if (!fs.statSync(cwd, { throwIfNoEntry: false })?.isDirectory() || rest.includes("--fix")) {
  console.error(
    `error: usage is \`npm start -- <repository folder> [ref] [paths…]\`, which changes nothing; got ${[cwd, ...rest].join(" ")}`,
  );
  process.exit(2);
}

console.log(`\nVerdicts on ${repository ? cwd : "an example branch"} (comment-judge check)\n`);
const { status } = spawnSync(executablePath(), ["check", ...rest], { cwd, stdio: "inherit" });
if (status === 1) {
  console.log("\nWhat --fix would change (comment-judge check --diff)\n");
  spawnSync(executablePath(), ["check", "--diff", ...rest], { cwd, stdio: ["ignore", "inherit", "ignore"] });
}
process.exitCode = status === 0 || status === 1 ? 0 : 2;
