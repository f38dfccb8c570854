import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

const require = createRequire(import.meta.url);

export const executableName = process.platform === "win32" ? "comment-judge.exe" : "comment-judge";

/**
 * Through the loader that `napi build` writes, which takes the addon beside it or else the platform's package.
 * @returns {typeof import("./native/binding.cjs")}
 */
export function loadAddon() {
  try {
    return require("./native/binding.cjs");
  } catch (cause) {
    const platform = `${process.platform}-${process.arch}`;
    const folder = path.dirname(require.resolve("./package.json"));
    const remedy = fs.existsSync(path.join(folder, "Cargo.toml"))
      ? `npm 12 runs no build script unasked, so run \`npm run build\` in ${folder}`
      : "install the package again with its optional dependencies, and from a git URL without `--ignore-scripts`";
    throw new Error(`no build of comment-judge for ${platform} could be loaded; ${remedy}`, { cause });
  }
}

/** @returns {string} the launcher beside the addon that the loader chose */
export function executablePath() {
  loadAddon();
  const addon = Object.keys(require.cache).find((file) => /comment-judge\.[\w-]+\.node$/.test(file));
  return path.join(path.dirname(String(addon)), executableName);
}
