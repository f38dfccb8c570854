import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { blocked, codeIn, Guarded, patch, rule, warned } from "./guard-support.js";
import { checkout } from "./support/scratch.js";

const own = (trigger, fields) => rule("always", { trigger, ...fields });
const committed = (rules, judges) => ({ ".tamer/rules.json": JSON.stringify({ rules, judges }) });

async function assertBlocksOnly(project, stopped, passed) {
  for (const line of stopped) assert.ok(blocked(await project.bash(line)), line);
  for (const line of passed) assert.deepEqual(await project.bash(line), {}, line);
}

test("a command pattern is held against each simple command, and never against a message", async () => {
  await assertBlocksOnly(
    new Guarded([own({ command: "git commit.*--no-verify" })]),
    [
      "cd app && git commit -m 'a b' --no-verify",
      "git commit -mfix --no-verify",
      'git -C app  commit "--no-verify"',
      "sh -c 'HUSKY=0 /usr/bin/git commit --no-verify'",
      "flag=--no-verify; echo $(git commit $flag)",
      "git commit \\\n  --no-verify",
    ],
    [
      "echo hi",
      'git commit -m "drop --no-verify from the docs"',
      "env A=1 git commit -am --no-verify",
      "git commit --message=--no-verify",
      'git commit -m"--no-verify"',
      'git commit -qm "--no-verify"',
      "git commit -F - <<EOF\ngit commit --no-verify\nEOF",
      "git commit; git push --no-verify",
      "echo git commit --no-verify",
      "grep 'git commit --no-verify' notes.md # git commit --no-verify",
    ],
  );
  await assertBlocksOnly(
    new Guarded([own({ command: ["npm i", "scripts/deploy", "drop table", "colou?r", "^yarn|^bun"] })]),
    ["npm install", "./scripts/deploy.sh", 'psql -c "DROP TABLE users"', "color", "bun add a"],
    ["pnpm install", "which yarn"],
  );
});

test("a path glob is held against every file that a call changes", async () => {
  const project = new Guarded([own({ path: ["db/migrations/**", "*.lock", "!free.lock", "~/notes/"] })]);
  project.write({ "db/migrations/1.sql": "", "src/a.js": "" });
  fs.symlinkSync(project.path("db/migrations"), project.path("link"));
  assert.match(blocked(await project.writes(project.path("db/migrations/2.sql"))), /it changes db\/migrations\/2\.sql/);
  assert.ok(blocked(await project.before("apply_patch", { command: patch("*** Delete File: a/b.lock") }, "codex")));
  assert.deepEqual(await project.before("Read", { file_path: "db/migrations/1.sql" }), {});
  await assertBlocksOnly(
    project,
    ["rm -r db", "cd db && sed -i s/a/b/ */*.sql", "mv src/a.js db/migrations/", "touch link/3.sql", "touch ~/notes/a"],
    ["cat db/migrations/1.sql", "cp db/migrations/1.sql a.sql", "rm -r src", "touch free.lock", "touch notes/a"],
  );
});

test("all parts of a trigger must hold, and a bad pattern matches everything of its kind", async () => {
  const project = new Guarded([own({ command: "^rm", path: "*.md", condition: "sudo" })]);
  await assertBlocksOnly(project, ["sudo rm a.md"], ["rm a.md", "sudo rm a.js", "sudo touch a.md"]);
  const answer = await project.rules([own({ command: "git (" })]).bash("ls");
  assert.ok(blocked(answer));
  assert.match(answer.systemMessage, /bad pattern "git \("/);
  assert.deepEqual(await project.writes("a.txt"), {});
});

test("remember shows what a rule fires on, and warns of one that blocks everything", async () => {
  const project = new Guarded([]).write({ "db/1.sql": "" });
  const remember = (...args) => project.run(["guard", "remember", "Do not.", "--level", "L1", ...args]);
  await project.bash("git push --force");
  const byCommand = remember("--command", "--force");
  assert.match(byCommand.stdout, /blocks every call that runs a command matching `--force`\.\n.*`git push --force`/);
  const byPath = remember("--path", "db/**");
  assert.match(byPath.stdout, /changes a file matching `db\/\*\*`\.\nIt matches 1 file: `db\/1\.sql`/);
  assert.equal(byCommand.stderr + byPath.stderr, "");
  await assertBlocksOnly(project, ["git push --force", "rm db/1.sql"], ["echo hi"]);
  for (const args of [[], ["--tool", "bash"], ["--command", ".*"], ["--path", "**"]])
    assert.match(remember(...args).stderr, /blocks everything/, args.join());
  assert.match(remember("--tool", "write", "--command", "rm").stderr, /never fires/);
  const saved = project.read(project.file);
  assert.deepEqual([remember("--command", "(").status, remember("--path", "{a").status], [2, 2]);
  assert.equal(project.read(project.file), saved);
});

test("an advisory rule with no trigger reaches the agent once a turn, on a call that goes ahead", async () => {
  const project = new Guarded([rule("sudo"), { id: "plain", instruction: "Be brief.", intercept_level: "L3" }]);
  project.run(["guard", "remember", "Use pnpm."]);
  for (const prompt of ["Go", "Go"]) {
    await project.say(prompt);
    assert.ok(blocked(await project.bash("sudo ls")));
    assert.match(warned(await project.bash("ls")), /Be brief\.\n.*Use pnpm\./);
    assert.deepEqual([await project.writes("a.txt"), await project.before("Read", { file_path: "a" })], [{}, {}]);
  }
});

test("a project's rules apply with or without the user's, and only add to them", async () => {
  const judge = { id: "j", trigger: {}, judge: { api: { endpoint: "not even a URL" } } };
  const project = new Guarded().write(
    committed([own({ command: "^make deploy" }, { id: "d" }), rule("sudo", { status: "disabled" })], [judge]),
  );
  assert.match((await project.bash("touch a")).systemMessage, /^[^\n]*`judges` is ignored[^\n]*$/);
  await assertBlocksOnly(project, ["make deploy"], ["sudo ls"]);
  assert.equal(fs.existsSync(project.folder), false);
  await assertBlocksOnly(project.rules([rule("sudo")]), ["make deploy", "sudo ls"], ["make"]);
  assert.match(project.run(["guard", "rules"]).stdout, /^r .*\n.*\nproject:d .*command `\^make deploy`/);
  assert.equal(project.run(["guard", "test", "make deploy"]).status, 1);
  assert.match(project.run(["guard", "rules", "disable", "project:d"]).stderr, /the project's \.tamer\/rules\.json/);
  project.write({ ".tamer/rules.json": "<<<<<<<" });
  for (const line of ["make deploy", "sudo ls"]) assert.ok(blocked(await project.bash(line)), line);
});

test("the agent cannot change a project's rules unconfirmed, and a link out of the project is not followed", async () => {
  const project = new Guarded().write(committed([]));
  await assertBlocksOnly(
    project,
    ["rm -r .tamer", "echo {} > .tamer/rules.json", "sed -i s/L1/L3/ .tamer/*", "git checkout HEAD~ -- .tamer"],
    ["git add .tamer/rules.json", "cat .tamer/rules.json", "prettier --write ."],
  );
  const linked = new Guarded().write({ "../outside.json": JSON.stringify({ rules: [rule("private")] }) });
  fs.mkdirSync(linked.path(".tamer"));
  fs.symlinkSync(linked.path("../outside.json"), linked.path(".tamer/rules.json"));
  assert.match((await linked.bash("ls")).systemMessage, /links outside the project/);
});

test("the person's notice names the command and the rule", async () => {
  const project = new Guarded([rule("always")]);
  const answer = await project.bash("API_TOKEN=hunter2hunter2 make\ndeploy");
  assert.equal(
    answer.systemMessage,
    `comment-judge: the guard's rule r "A rule" blocked \`API_TOKEN=[masked] make deploy\`; to allow it once, answer: confirm ${codeIn(answer)}`,
  );
  assert.match((await project.writes("a.txt")).systemMessage, /rule r "A rule" blocked a Write call on a\.txt;/);
});

test("a tool name that no host has is named in a warning, once", async () => {
  const project = new Guarded([rule("always", {}, ["wirte", "WebFetch", "mcp__db__query"])]);
  assert.match((await project.bash("ls")).systemMessage, /^[^\n]*named `wirte`.*did you mean `write`\?$/);
  assert.deepEqual(await project.bash("ls"), {});
  for (const args of [["rules"], ["remember", "No.", "--tool", "wirte"]]) {
    const { status, stderr } = project.run(["guard", ...args]);
    assert.equal(status, 0);
    assert.match(stderr, /`wirte`/);
  }
});

test("tamer_remember takes a command and a path, and the rule then reaches the agent in opencode", async () => {
  const project = new Guarded();
  const script = `
    const { default: plugin } = await import(${JSON.stringify(`${checkout}/plugin.js`)});
    const group = new Proxy({}, { get: () => async () => ({ data: {} }) });
    const hooks = await plugin.server({ client: new Proxy({}, { get: () => group }), directory: process.cwd() });
    const [sessionID, alive] = ["s", setInterval(() => {}, 1000)];
    const rule = { instruction: "Keep the notes.", command: "^rm", path: "*.md" };
    const remember = () => hooks.tool.tamer_remember.execute(rule, { sessionID });
    const text = (await remember().catch(String)).match(/confirm \\w{5}(?=.,)/)[0];
    await hooks["chat.message"]({ sessionID }, { parts: [{ type: "text", text }] });
    console.log(await remember());
    const [call, result] = [{ sessionID, callID: "c", tool: "bash", args: { command: "rm a.md" } }, {}];
    await hooks["tool.execute.before"](call, call);
    await hooks["tool.execute.after"](call, result);
    console.log(result.output);
    clearInterval(alive);`;
  const { stdout, stderr } = await project.start(process.execPath, ["--input-type=module", "-e", script]);
  assert.match(stdout, /runs a command matching `\^rm` and changes a file matching `\*\.md`/, stderr);
  assert.match(stdout, /it runs `rm a\.md`, and it changes a\.md\. Keep the notes\./);
});

test("a long instruction is saved whole", async () => {
  const [project, instruction] = [new Guarded(), "Ask first. ".repeat(40).trim()];
  assert.equal((await project.command("guard", "remember", instruction)).status, 0);
  assert.equal(JSON.parse(project.read(project.file)).rules[0].instruction, instruction);
});
