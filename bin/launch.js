import { spawnSync } from "node:child_process";
import { constants } from "node:os";
import { executablePath } from "../native.js";

/**
 * Runs the native command. A hook exits 0 even without one, because exit 2 would block the agent's call.
 * @param {string[]} args
 * @returns {void}
 */
export function launch(args) {
  try {
    const { status, signal, error } = spawnSync(executablePath(), args, { stdio: "inherit" });
    if (error) throw error;
    process.exitCode = status ?? 128 + constants.signals[signal ?? "SIGKILL"];
  } catch (error) {
    const cause = /** @type {Error} */ (error).message;
    if (args[0] === "hook") {
      console.log(JSON.stringify({ systemMessage: `comment-judge: ${cause}` }));
    } else {
      console.error(`error: ${cause}`);
      process.exitCode = 2;
    }
  }
}
