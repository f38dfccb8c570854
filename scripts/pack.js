import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { checkout, run } from "./run.js";

const MOST_DOWNLOAD_BYTES = 15_000_000;
const destination = path.resolve(process.env.INIT_CWD ?? ".", process.argv[2] ?? path.join(checkout, "packed"));

/** @type {(folder: string) => any} */
const manifestIn = (folder) => JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"));

/**
 * @param {string} folder
 * @returns {void}
 */
function pack(folder) {
  const args = ["pack", "--json", "--ignore-scripts", "--pack-destination", destination];
  const [{ filename, size }] = JSON.parse(run("npm", args, { cwd: folder, stdio: ["ignore", "pipe", "inherit"] }));
  console.log(`${path.join(destination, filename)} (${(size / 1e6).toFixed(1)} MB)`);
  if (size > MOST_DOWNLOAD_BYTES) throw new Error(`${filename} is over 15 MB`);
}

fs.mkdirSync(destination, { recursive: true });
const platforms = fs.readdirSync(path.join(checkout, "npm")).map((name) => path.join(checkout, "npm", name));
for (const folder of platforms) {
  if (fs.existsSync(path.join(folder, manifestIn(folder).main))) pack(folder);
}

// The checkout's manifest names no platform package, because `npm ci` fails on one that is not published.
const { scripts: _scripts, devDependencies: _tools, ...manifest } = manifestIn(checkout);
manifest.files = manifest.files.filter((/** @type {string} */ file) => !file.startsWith("npm/"));
manifest.optionalDependencies = Object.fromEntries(
  platforms.map((folder) => [manifestIn(folder).name, manifest.version]),
);
const staging = fs.mkdtempSync(path.join(os.tmpdir(), "comment-judge-pack-"));
process.on("exit", () => fs.rmSync(staging, { recursive: true }));
for (const file of [...manifest.files, "README.md", "LICENSE"]) {
  fs.cpSync(path.join(checkout, file), path.join(staging, file), { recursive: true });
}
fs.writeFileSync(path.join(staging, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
pack(staging);
