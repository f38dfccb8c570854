import fs from "node:fs";
import path from "node:path";
import { executableName } from "../native.js";
import { checkout, hostTarget, installPackages, run, runTool, works } from "./run.js";

if (!works("cargo", ["--version"])) {
  console.error(
    "comment-judge is built with Rust 1.91 or later: install it from https://rustup.rs, then run this again.",
  );
  process.exit(2);
}
installPackages(".");
const outputs = ["--output-dir", "native", "--js", "binding.cjs", "--dts", "binding.d.cts"];
const targetFolder = path.resolve(checkout, process.env.CARGO_TARGET_DIR ?? "target");
const cargo = ["--target", hostTarget(), "--target-dir", targetFolder, "--", "--locked"];
runTool("napi", ["build", "--platform", "--release", ...outputs, ...cargo], { stdio: ["ignore", 2, 2] });

/**
 * By rename, so that a hook that is running keeps its file.
 * @param {string} name of a file that cargo built
 * @param {string} destination
 * @returns {void}
 */
function place(name, destination) {
  const target = path.join(checkout, destination);
  fs.mkdirSync(path.dirname(target), { recursive: true });
  fs.copyFileSync(path.join(targetFolder, hostTarget(), "release", name), `${target}.new`);
  fs.renameSync(`${target}.new`, target);
}

const library =
  { win32: "comment_judge.dll", darwin: "libcomment_judge.dylib" }[String(process.platform)] ?? "libcomment_judge.so";
if (process.env.COMMENT_JUDGE_SHIPPED === "true") {
  // Cargo optimises across crates only where the addon is the one kind of library that it builds.
  run("cargo", [
    "rustc",
    "--lib",
    "--crate-type=cdylib",
    "--profile=shipped",
    ...cargo.filter((word) => word !== "--"),
  ]);
  const addon = fs.readdirSync(path.join(checkout, "native")).find((name) => name.endsWith(".node"));
  place(`../shipped/${library}`, `native/${addon}`);
}
place(executableName.replace("comment-judge", "launcher"), `native/${executableName}`);
place(executableName, `target/release/${executableName}`);
// `init` looks for the addon beside the executable.
place(library, `target/release/${library}`);
// The executable acts as Claude Code's hook when it is called by this name.
const claudeHook = path.join(checkout, "target/release/comment-judge-claude");
if (process.platform !== "win32" && !fs.existsSync(claudeHook)) fs.symlinkSync(executableName, claudeHook);
