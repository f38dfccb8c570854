import fs from "node:fs";
import path from "node:path";
import "./build.js";
import { checkout, hostTarget, installPackages, run, runTool, works } from "./run.js";

/** @type {(folder: string, ending: string) => string[]} */
const filesIn = (folder, ending) =>
  fs
    .readdirSync(path.join(checkout, folder))
    .filter((name) => name.endsWith(ending))
    .map((name) => `${folder}/${name}`);

/**
 * Where Linux allows it, the hosts run with no network but loopback.
 * @param {string[]} args
 * @returns {void}
 */
function nodeWithoutNetwork(args) {
  const loopbackUp = ["sh", "-c", 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', "sh"];
  const flags = [["--net"], ["--net", "--map-root-user"]].find((way) =>
    works("unshare", [...way, ...loopbackUp, "true"]),
  );
  if (flags) run("unshare", [...flags, ...loopbackUp, process.execPath, ...args]);
  else run(process.execPath, args);
}

/**
 * Prettier, Ruff and pre-commit. rustfmt and Clippy come with the toolchain.
 * @returns {void}
 */
function installCheckers() {
  installPackages("__test__/checkers");
  const requirements = "__test__/checkers/requirements.txt";
  const pins = fs.readFileSync(path.join(checkout, requirements), "utf8").trim().split("\n");
  const isInstalled = (/** @type {string} */ pin) =>
    fs.existsSync(path.join(checkout, `target/checkers/${pin.replaceAll("-", "_").replace("==", "-")}.dist-info`));
  if (pins.every(isInstalled)) return;
  run("python3", ["-m", "pip", "install", "--quiet", "--upgrade", "--target", "target/checkers", "-r", requirements]);
}

/**
 * pi needs Node 22.19. It comes from conda-forge where there is micromamba, and else from npm.
 * @returns {void}
 */
function installNewerNode() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  const folder = path.join(checkout, "target/newer-node");
  if (major > 22 || (major === 22 && minor >= 19) || fs.existsSync(path.join(folder, "bin/node"))) return;
  if (works("micromamba", ["--version"]))
    run("micromamba", ["create", "-qy", "-p", folder, "--override-channels", "-c", "conda-forge", "nodejs=22"]);
  else run("npm", ["install", "--global", "--prefix", folder, `node-${process.platform}-${process.arch}@22`]);
}

const asBuilt = ["--release", "--locked", "--target", hostTarget()];
const reporter = (/** @type {string} */ name) => [`--test-reporter=${name}`, "--test-reporter-destination=stdout"];
const nodeTest = ["--test", ...reporter("spec"), ...reporter("./scripts/fail-on-skip.js")];
/** @type {Record<string, () => void>} */
const stages = {
  lint() {
    run("cargo", ["fmt", "--check"]);
    // A macro declares the rules' modules, so `cargo fmt` does not find them.
    run("rustfmt", ["--check", "--edition", "2024", ...filesIn("src/rules", ".rs")]);
    run("cargo", ["clippy", ...asBuilt, "--all-targets", "--", "-D", "warnings"]);
    runTool("biome", ["ci", "--error-on-warnings"]);
    runTool("tsc");
    installCheckers();
    run("target/checkers/bin/ruff", ["check", "eval/train"]);
    run("target/checkers/bin/ruff", ["format", "--check", "eval/train"]);
  },
  node() {
    installCheckers();
    const env = { ...process.env, COMMENT_JUDGE_CHECKERS: "installed" };
    run(process.execPath, [...nodeTest, "--test-concurrency=2", ...filesIn("__test__", ".test.js")], { env });
  },
  e2e() {
    installPackages("e2e");
    installNewerNode();
    nodeWithoutNetwork([...nodeTest, "--test-concurrency=1", ...filesIn("e2e", ".test.js")]);
  },
  // Last, because it replaces the optimised build, which a test in `e2e` would have to compile again.
  rust() {
    // Optimising our own crate would take longer than its tests do.
    const unoptimised = ["--config", "profile.release.package.comment-judge.opt-level=0"];
    run("cargo", ["test", ...asBuilt, ...unoptimised, "--", "--include-ignored"]);
  },
};

const chosen = process.argv.slice(2);
const unknown = chosen.find((name) => !(name in stages));
if (unknown) {
  console.error(`error: there is no stage "${unknown}"; choose among ${Object.keys(stages).join(", ")}`);
  process.exit(2);
}
for (const name of chosen.length > 0 ? chosen : Object.keys(stages)) stages[name]();
