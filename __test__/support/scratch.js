import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const checkout = fileURLToPath(new URL("../..", import.meta.url)).replace(/[\\/]$/, "");
/** The launcher that we ship, which runs the addon beside it. */
export const command = path.join(checkout, "native/comment-judge");
/** The executable that `cargo install` gives. */
export const standalone = path.join(checkout, "target/release/comment-judge");

const everything = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "comment-judge-test-")));
process.on("exit", () => fs.rmSync(everything, { recursive: true, force: true, maxRetries: 3 }));

/** A project folder with a home folder of its own, and an environment that holds nothing else. */
export class Scratch {
  constructor(files = {}, { git = true, name = "project" } = {}) {
    this.base = fs.mkdtempSync(path.join(everything, "s"));
    [this.home, this.dir, this.tmp] = ["home", name, "tmp"].map((folder) => path.join(this.base, folder));
    for (const folder of [this.home, this.dir, this.tmp]) fs.mkdirSync(folder);
    this.env = { HOME: this.home, PATH: process.env.PATH, TMPDIR: this.tmp, GIT_CONFIG_NOSYSTEM: "1" };
    this.write(files);
    if (git) {
      this.git("init", "-q", "-b", "main");
      this.commit();
    }
  }

  path(file) {
    return path.resolve(this.dir, file);
  }

  write(files) {
    for (const [file, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
      fs.writeFileSync(this.path(file), content);
    }
    return this;
  }

  read(file) {
    return fs.existsSync(this.path(file)) ? fs.readFileSync(this.path(file), "utf8") : undefined;
  }

  git(...args) {
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    const { status, stdout, stderr } = spawnSync("git", [...identity, ...args], {
      cwd: this.dir,
      env: this.env,
      encoding: "utf8",
    });
    if (status !== 0) throw new Error(`git ${args.join(" ")}: ${stderr}`);
    return stdout.trim();
  }

  commit(files = {}) {
    this.write(files).git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", "work");
    return this;
  }

  /** Runs our command and waits for it, so a server in this process cannot answer: use `start` for that. */
  run(args, { cwd = ".", env = {}, input = "" } = {}) {
    return spawnSync(command, args, {
      cwd: this.path(cwd),
      env: { ...this.env, ...env },
      input,
      encoding: "utf8",
      maxBuffer: 1 << 28,
    });
  }

  /** Promises `{ status, stdout, stderr }`; the promise's `child` is the process. An `input` of null stays open. */
  start(program, args, { cwd = ".", env = {}, input = "", timeout = 120_000 } = {}) {
    const child = spawn(program, args, {
      cwd: this.path(cwd),
      env: { ...this.env, ...env },
      timeout,
      killSignal: "SIGKILL",
    });
    const output = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"])
      child[stream].setEncoding("utf8").on("data", (text) => (output[stream] += text));
    child.stdin.on("error", () => {});
    if (input !== null) child.stdin.end(input);
    const ended = new Promise((resolve, reject) =>
      child.on("error", reject).on("close", (status) => resolve({ status, ...output })),
    );
    return Object.assign(ended, { child, output });
  }

  /** Sends one hook event and gives the answer. */
  async hook(host, event, env = {}) {
    const input = JSON.stringify({ session_id: "session", cwd: this.dir, ...event });
    const { status, stdout, stderr } = await this.start(command, ["hook", host], { input, env });
    if (status !== 0) throw new Error(`the hook exited with ${status}: ${stderr}`);
    return JSON.parse(stdout);
  }
}

export async function until(test, what) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; ) {
    const result = await test();
    if (result) return result;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  throw new Error(`gave up waiting for ${what}`);
}
