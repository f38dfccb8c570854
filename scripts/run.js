import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const checkout = fileURLToPath(new URL("..", import.meta.url));

/**
 * Runs a program in the checkout, and exits with its status if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 * @returns {string} its standard output, if `options` pipe that
 */
export function run(program, args, options = {}) {
  const shell = process.platform === "win32" && program === "npm";
  const { status, error, stdout } = spawnSync(program, args, { cwd: checkout, stdio: "inherit", shell, ...options });
  if (status !== 0) {
    console.error(`error: \`${[program, ...args].join(" ")}\` failed${error ? `: ${error.message}` : ""}`);
    process.exit(status ?? 2);
  }
  return String(stdout ?? "");
}

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {boolean}
 */
export function works(program, args) {
  return spawnSync(program, args, { stdio: "ignore" }).status === 0;
}

/**
 * Installs the packages of a folder's lock file, unless they are there.
 * @param {string} folder
 * @returns {void}
 */
export function installPackages(folder) {
  if (!works("npm", ["ls", "--prefix", `${checkout}${folder}`])) {
    run("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: `${checkout}${folder}` });
  }
}
