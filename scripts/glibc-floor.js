import fs from "node:fs";
import path from "node:path";
import { checkout, run } from "./run.js";

/** Node 20's own floor, so the packages load wherever Node does. */
const FLOOR = "2.28";

/** @type {(a: string, b: string) => number} */
const byVersion = (a, b) => a.localeCompare(b, "en", { numeric: true });

const built = fs.readdirSync(path.join(checkout, "native")).filter((name) => name.startsWith("comment-judge"));
for (const name of built) {
  const needs = run("readelf", ["--version-info", `native/${name}`], { stdio: ["ignore", "pipe", "inherit"] });
  const newest = [...needs.matchAll(/GLIBC_([\d.]+)/g)]
    .map(([, version]) => version)
    .sort(byVersion)
    .at(-1);
  if (newest !== undefined && byVersion(newest, FLOOR) > 0) {
    console.error(`error: native/${name} needs glibc ${newest}; build it on a system with glibc ${FLOOR}`);
    process.exitCode = 1;
  }
}
