import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";

const here = path.dirname(fileURLToPath(import.meta.url));

/** @returns {string} */
function abi() {
  if (process.platform === "win32") return "-msvc";
  if (process.platform !== "linux") return "";
  const machine = process.arch === "arm64" ? "aarch64" : "x86_64";
  const glibcLoaders = ["/lib64/ld-linux-x86-64.so.2", "/lib/ld-linux-aarch64.so.1"];
  const hasGlibc = glibcLoaders.some(existsSync) && !existsSync("/etc/alpine-release");
  return existsSync(`/lib/ld-musl-${machine}.so.1`) && !hasGlibc ? "-musl" : "-gnu";
}

export const platform = `${process.platform}-${process.arch}${abi()}`;
export const executableName = process.platform === "win32" ? "comment-judge.exe" : "comment-judge";
export const addonName = `comment-judge.${platform}.node`;
export const cargoAddonName =
  { win32: "comment_judge.dll", darwin: "libcomment_judge.dylib" }[String(process.platform)] ?? "libcomment_judge.so";

/**
 * Looks in a built checkout, in this package, then in the platform's package.
 * @param {string} name
 * @param {string} cargoName
 * @returns {string}
 */
function locate(name, cargoName) {
  const local = [
    path.join(here, "target", "release", cargoName),
    path.join(here, "npm", platform, name),
    path.join(here, cargoName),
  ].find(existsSync);
  try {
    return local ?? createRequire(import.meta.url).resolve(`comment-judge-${platform}/${name}`);
  } catch {
    throw new Error(
      `no build of comment-judge for ${platform}; install the package comment-judge-${platform}, or run \`npm run build\` in a checkout`,
    );
  }
}

/** @returns {string} */
export function executablePath() {
  return locate(executableName, executableName);
}

/** @type {any} */
let addon;

/** @returns {any} */
export function loadAddon() {
  if (!addon) {
    const module = { exports: {} };
    process.dlopen(module, locate(addonName, cargoAddonName));
    addon = module.exports;
  }
  return addon;
}
