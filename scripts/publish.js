import fs from "node:fs";
import path from "node:path";
import { manifestIn, platformManifests, run, tarballName, works } from "./run.js";

/** @type {(message: string) => never} */
const fail = (message) => {
  console.error(`error: ${message}; nothing was published`);
  process.exit(2);
};

const [folder, tag, ...npmFlags] = process.argv.slice(2);
if (!tag) fail("usage is `node scripts/publish.js <folder of tarballs> <tag> [flags for npm publish]`");
const main = manifestIn(".");
if (tag !== `v${main.version}`) fail(`the tag is ${tag}, but package.json has version ${main.version}`);

// The main package comes last, so that nobody installs it before their platform's package exists.
const packages = [...platformManifests(), main].map(({ name }) => ({
  release: `${name}@${main.version}`,
  tarball: path.resolve(folder, tarballName({ name, version: main.version })),
}));
const missing = packages.map(({ tarball }) => tarball).filter((tarball) => !fs.existsSync(tarball));
if (missing.length > 0) fail(`these tarballs are missing: ${missing.join(", ")}`);

const channel = main.version.includes("-") ? "next" : "latest";
for (const { release, tarball } of packages) {
  if (works("npm", ["view", release, "version"])) console.log(`${release} is already published`);
  else run("npm", ["publish", tarball, "--access=public", `--tag=${channel}`, ...npmFlags]);
}
