import fs from "node:fs";
import path from "node:path";
import { addonName, cargoAddonName, executableName, platform } from "../native.js";
import { checkout, run, works } from "./run.js";

if (!works("cargo", ["--version"])) {
  console.error(
    "comment-judge is built with Rust 1.91 or later: install it from https://rustup.rs, then run this again.",
  );
  process.exit(2);
}
run("cargo", ["build", "--release", "--locked", "--target-dir", "target"], { stdio: ["ignore", 2, 2] });

const built = path.join(checkout, "target", "release");
const packageFolder = path.join(checkout, "npm", platform);
fs.mkdirSync(packageFolder, { recursive: true });
for (const [from, to] of [
  [executableName.replace("comment-judge", "launcher"), executableName],
  [cargoAddonName, addonName],
]) {
  const [source, target] = [path.join(built, from), path.join(packageFolder, to)];
  if (!fs.existsSync(target) || fs.statSync(target).mtimeMs < fs.statSync(source).mtimeMs) {
    fs.copyFileSync(source, `${target}.new`);
    fs.renameSync(`${target}.new`, target);
  }
}
// The executable acts as Claude Code's hook when it is called by this name.
const claudeHook = path.join(built, "comment-judge-claude");
if (process.platform !== "win32" && !fs.existsSync(claudeHook)) fs.symlinkSync(executableName, claudeHook);
