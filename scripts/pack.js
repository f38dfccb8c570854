import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { executableName } from "../native.js";
import { checkout, manifestIn, platformManifests, run, tarballName } from "./run.js";

const MAX_DOWNLOAD_BYTES = 16_000_000;
const destination = path.resolve(process.env.INIT_CWD ?? ".", process.argv[2] ?? path.join(checkout, "packed"));

// npm accepts a provenance statement only from the repository that the manifest names.
const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: name } = process.env;
const repository = server && name ? { type: "git", url: `git+${server}/${name}.git` } : undefined;

/**
 * @param {{ name: string, version: string, files: string[] }} manifest
 * @param {string} folder that holds its files
 * @returns {void}
 */
function pack(manifest, folder) {
  const staging = fs.mkdtempSync(path.join(os.tmpdir(), "comment-judge-pack-"));
  process.on("exit", () => fs.rmSync(staging, { recursive: true }));
  for (const file of manifest.files) fs.cpSync(path.join(folder, file), path.join(staging, file), { recursive: true });
  fs.copyFileSync(path.join(checkout, "LICENSE"), path.join(staging, "LICENSE"));
  fs.writeFileSync(path.join(staging, "package.json"), `${JSON.stringify({ ...manifest, repository }, null, 2)}\n`);
  const args = ["pack", "--loglevel=error", "--ignore-scripts", "--pack-destination", destination];
  run("npm", args, { cwd: staging, stdio: ["ignore", "ignore", "inherit"] });
  const tarball = path.join(destination, tarballName(manifest));
  const { size } = fs.statSync(tarball);
  console.log(`${tarball} (${(size / 1e6).toFixed(1)} MB)`);
  if (size > MAX_DOWNLOAD_BYTES) throw new Error(`${tarball} is over 16 MB`);
}

fs.mkdirSync(destination, { recursive: true });
const built = path.join(checkout, "native");
const platforms = platformManifests();
for (const manifest of platforms.filter(({ main }) => fs.existsSync(path.join(built, main)))) {
  // `napi create-npm-dirs` writes these manifests, and knows nothing of the launcher.
  pack({ ...manifest, files: [...manifest.files, executableName], preferUnplugged: true }, built);
}

// The checkout's manifest names no platform package, because `npm ci` fails on one that is not published.
const { scripts: _scripts, devDependencies: _tools, ...manifest } = manifestIn(".");
const isForAnyPlatform = (/** @type {string} */ file) => !file.startsWith("native/comment-judge");
manifest.files = [...manifest.files.filter(isForAnyPlatform), "README.md"];
manifest.optionalDependencies = Object.fromEntries(platforms.map(({ name }) => [name, manifest.version]));
pack(manifest, checkout);
