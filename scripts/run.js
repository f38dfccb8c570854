import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const checkout = fileURLToPath(new URL("..", import.meta.url));
/** Under `npm install --global .`, npm tells each npm that we start to work on the global packages too. */
const IN_CHECKOUT = ["--global=false", "--location=project"];

/**
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} options
 * @returns {import("node:child_process").SpawnSyncReturns<string | Buffer>}
 */
function start(program, args, options) {
  if (process.platform !== "win32" || program !== "npm") return spawnSync(program, args, options);
  // There npm is a batch file, which only a shell can start.
  return spawnSync([program, ...args.map((arg) => `"${arg}"`)].join(" "), { ...options, shell: true });
}

/**
 * Runs a program in the checkout, and exits with its status if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 * @returns {string} its standard output, if `options` pipe that
 */
export function run(program, args, options = {}) {
  const { status, error, stdout } = start(program, args, { cwd: checkout, stdio: "inherit", ...options });
  if (status !== 0) {
    console.error(`error: \`${[program, ...args].join(" ")}\` failed${error ? `: ${error.message}` : ""}`);
    process.exit(status ?? 2);
  }
  return String(stdout ?? "");
}

/**
 * Runs one of the checkout's own development tools.
 * @param {string} tool
 * @param {string[]} [args]
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 * @returns {string}
 */
export function runTool(tool, args = [], options = {}) {
  return run("npm", ["exec", ...IN_CHECKOUT, "--no", "--", tool, ...args], options);
}

/** @type {(folder: string) => any} */
export const manifestIn = (folder) => JSON.parse(readFileSync(path.join(checkout, folder, "package.json"), "utf8"));

/** @returns {any[]} */
export const platformManifests = () => readdirSync(path.join(checkout, "npm")).map((name) => manifestIn(`npm/${name}`));

/** @type {(manifest: { name: string, version: string }) => string} */
export const tarballName = ({ name, version }) => `${name.replace("@", "").replace("/", "-")}-${version}.tgz`;

/** @returns {string} this machine's Rust target. `napi build` always names one, so cargo shares its work only if told the same. */
export function hostTarget() {
  return run("rustc", ["--print", "host-tuple"], { stdio: ["ignore", "pipe", "inherit"] }).trim();
}

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {boolean}
 */
export function works(program, args) {
  return start(program, args, { stdio: "ignore" }).status === 0;
}

/**
 * Installs a folder's packages, unless they are there. The hosts and peers are pinned without a lock file,
 * which `npm ci` would reject whenever one platform's optional package cannot be had.
 * @param {string} folder
 * @returns {void}
 */
export function installPackages(folder) {
  const cwd = path.join(checkout, folder);
  if (works("npm", ["ls", ...IN_CHECKOUT, "--include=dev", "--prefix", cwd])) return;
  const install = existsSync(path.join(cwd, "package-lock.json")) ? ["ci"] : ["install", "--no-package-lock"];
  run("npm", [...install, ...IN_CHECKOUT, "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd });
}
