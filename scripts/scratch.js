import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { executablePath } from "../native.js";
import "./build.js";
import { checkout, run } from "./run.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { "global-instructions": { type: "boolean" } },
});
const folder = positionals[0]
  ? path.resolve(process.env.INIT_CWD ?? ".", positionals[0])
  : fs.mkdtempSync(path.join(os.tmpdir(), "comment-judge-scratch-"));
if (fs.existsSync(folder) && fs.readdirSync(folder).length > 0) {
  console.error(`error: ${folder} is not empty; name a new folder`);
  process.exit(2);
}

/** @type {(text: string) => string} */
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** @type {(file: string, content: object | string) => void} */
function write(file, content) {
  fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
  fs.writeFileSync(
    path.join(folder, file),
    typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`,
  );
}

/** @type {(host: string) => object} */
function hooksFor(host) {
  const handler = { type: "command", command: `${quoted(executablePath())} hook ${host}`, timeout: 90 };
  return Object.fromEntries(
    ["PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop"].map((event) => [event, [{ hooks: [handler] }]]),
  );
}

/**
 * A stand-in for one of the user's folders, with a link to everything in it but their instructions.
 * @param {string} source
 * @param {string} name
 * @returns {string}
 */
function withoutInstructions(source, name) {
  const target = path.join(folder, ".homes", name);
  fs.mkdirSync(target, { recursive: true });
  for (const entry of fs.existsSync(source) ? fs.readdirSync(source) : []) {
    if (!/^(AGENTS.*\.md|opencode)$/.test(entry)) fs.symlinkSync(path.join(source, entry), path.join(target, entry));
  }
  return target;
}

const claude = { hooks: hooksFor("claude"), claudeMdExcludes: /** @type {string[]} */ ([]) };
/** @type {Record<string, string>} */
const env = { COMMENT_JUDGE_LOG: path.join(folder, "verdicts.jsonl") };
if (!values["global-instructions"]) {
  const config = process.env.XDG_CONFIG_HOME ?? path.join(os.homedir(), ".config");
  env.XDG_CONFIG_HOME = withoutInstructions(config, "config");
  withoutInstructions(path.join(config, "opencode"), "config/opencode");
  env.CODEX_HOME = withoutInstructions(process.env.CODEX_HOME ?? path.join(os.homedir(), ".codex"), "codex");
  env.OPENCODE_DISABLE_CLAUDE_CODE_PROMPT = "1";
  const claudeHome = process.env.CLAUDE_CONFIG_DIR ?? path.join(os.homedir(), ".claude");
  claude.claudeMdExcludes.push(path.join(claudeHome, "CLAUDE.md"), path.join(claudeHome, "rules", "**"));
}
fs.cpSync(path.join(checkout, "docs", "example", "before"), folder, { recursive: true });
write("opencode.json", { plugin: [path.resolve(checkout)] });
write(".claude/settings.json", claude);
write(".codex/hooks.json", { hooks: hooksFor("codex") });
write(".gitignore", ".homes\nverdicts.jsonl\n");
write(
  "env.sh",
  Object.entries(env)
    .map(([name, value]) => `export ${name}=${quoted(value)}\n`)
    .join(""),
);
const identity = ["-c", "user.name=scratch", "-c", "user.email=scratch@example.com", "-c", "commit.gpgsign=false"];
for (const args of [
  ["init", "-q", "-b", "main"],
  ["add", "-A"],
  ["commit", "-q", "-m", "Start"],
])
  run("git", [...identity, ...args], { cwd: folder });

console.log(`A scratch project wired to this checkout, ${values["global-instructions"] ? "with" : "without"} your global agent instructions:

  cd ${quoted(folder)} && . ./env.sh
  opencode    # or claude, or codex

Verdicts are logged to verdicts.jsonl there.`);
