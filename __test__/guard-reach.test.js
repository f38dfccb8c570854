import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { blocked, codeIn, Guarded, rule } from "./guard-support.js";

const RULES = ".tamer/rules.json";
const LOCKED = "// @agent:test-locked\ntest('a', () => {});\n";
const schemaRule = { ...rule("always"), trigger: { tool: ["write", "edit", "bash"], path: "db/schema/**" } };
const rulesFile = (...rules) => JSON.stringify({ rules });
const files = { [RULES]: rulesFile(schemaRule, rule("sudo", { id: "s" })), "db/schema/a.sql": "", "t/a.js": LOCKED };

function repository(project, folder, content) {
  project.write(Object.fromEntries(Object.entries(content).map(([file, text]) => [`${folder}/${file}`, text])));
  project.git("-C", folder, "init", "-q", "-b", "main");
  project.git("-C", folder, "add", "-A");
  project.git("-C", folder, "commit", "-q", "--allow-empty", "-m", "work");
  return project;
}

test("another repository's rules and locks hold for what a call does there, and only there", async () => {
  for (const other of ["../other", "vendored/inner"]) {
    const project = repository(repository(new Guarded(), ".", { "a.txt": "" }), other, files);
    assert.ok(blocked(await project.writes(`${other}/db/schema/a.sql`)));
    assert.ok(blocked(await project.writes(`${other}/${RULES}`)));
    for (const command of [
      `rm -r ${other}/db`,
      `cd ${other} && sudo make`,
      `sudo git -C ${other} pull`,
      `sed -i s/a/b/ ${other}/t/*.js`,
      `rm -r ${other}/t`,
    ])
      assert.ok(blocked(await project.bash(command)), command);
    assert.ok(blocked(await project.before("Bash", { command: "sudo make", workdir: other })));
    assert.equal(blocked(await project.writes("db/schema/a.sql")), undefined);
    assert.equal(blocked(await project.bash(`sudo cat ${other}/db/schema/a.sql`)), undefined);
  }
});

test("uncommitted rules hold in the project's worktrees, and the user's in every repository", async () => {
  const project = repository(repository(new Guarded(), ".", { "a.txt": "" }), "../other", { "a.txt": "" });
  project.git("worktree", "add", "-q", "../second");
  project.write(files);
  assert.ok(blocked(await project.writes("../second/db/schema/a.sql")));
  assert.equal(blocked(await project.writes("../other/db/schema/a.sql")), undefined);
  assert.ok(blocked(await project.rules([schemaRule]).writes("../other/db/schema/a.sql")));
});

test("the rules above apply when the host starts in a subfolder", async () => {
  const content = { ...files, "db/.comment-judge.toml": "" };
  for (const project of [repository(new Guarded(), ".", content), new Guarded().write(content)]) {
    project.event.cwd = project.env.CLAUDE_PROJECT_DIR = project.path("db");
    assert.ok(blocked(await project.bash("sudo make")));
    assert.ok(blocked(await project.writes("schema/a.sql")));
  }
});

test("rules outlast a stash of their file, until it is back without them", async () => {
  const project = repository(new Guarded(), ".", { "a.txt": "" }).write(files);
  await project.say("Go on.");
  project.git("stash", "-u");
  const answer = await project.bash("sudo make");
  assert.ok(blocked(answer));
  assert.match(answer.systemMessage, /rules\.json is gone/);
  assert.ok(blocked(await project.writes(RULES, rulesFile())));
  project.event.session_id = "another";
  assert.equal(blocked(await project.bash("sudo make")), undefined);
  delete project.event.session_id;
  assert.equal(blocked(await project.write({ [RULES]: rulesFile() }).bash("sudo make")), undefined);
});

test("rules end when the user confirms the deletion of their file", async () => {
  const project = repository(new Guarded(), ".", files);
  const command = `rm ${RULES}`;
  await project.say(`confirm ${codeIn(await project.bash(command))}`);
  assert.equal(blocked(await project.bash(command)), undefined);
  fs.rmSync(project.path(RULES));
  await project.after("Bash", { command });
  assert.equal(blocked(await project.bash("sudo make")), undefined);
});

test("locks and path rules hold for any tool that names a file and changes it", async () => {
  const project = repository(new Guarded(), ".", files);
  for (const path of ["t/a.js", "db/schema/a.sql"]) {
    for (const [tool, input] of [
      ["mcp__fs__write_file", { path, content: "" }],
      ["mcp__fs__edit_file", { path, edits: [{ oldText: "a", newText: "b" }] }],
      ["mcp__fs__move_file", { source: path, destination: "b" }],
      ["mcp__fs__copy_file", { source: "b", destination: path }],
      ["mcp__fs__delete_directory", { path: path.split("/")[0] }],
      ["mcp__ide__replace_text_in_file", { pathInProject: path, projectPath: project.dir }],
      ["mcp__ide__create_new_file", { uri: `file://${project.path(path)}` }],
      ["mcp__ide__search_and_replace", { files: [{ file_path: path }] }],
      ["mcp__ide__delete_lines", { relative_path: path }],
      ["mcp__ide__editor", { command: "str_replace", path }],
      ["mcp__ide__morph", { target_file: path, new_code: "" }],
      ["mcp__docs__convert", { input_file: "b.md", output_file: path }],
      ["serena_insert_after_symbol", { relative_path: path, name_path: "a" }],
    ])
      assert.ok(blocked(await project.before(tool, input)), `${tool} ${path}`);
    for (const [tool, input] of [
      ["mcp__file-edit__read_file", { path }],
      ["mcp__fs__edit_file", { path, dryRun: true }],
      ["mcp__fs__copy_file", { source: path, destination: "b" }],
      ["mcp__fs__create_directory", { path: "t" }],
      ["mcp__fs__write_file", { path: "b", content: path }],
      ["mcp__fs__search_files", { path, content: "a" }],
      ["mcp__ide__get_edit_history", { file: path }],
      ["mcp__ide__str_replace_editor", { command: "view", path }],
      ["mcp__ide__run_tests", { file: path }],
      ["mcp__ide__remove_breakpoint", { file: path }],
      ["mcp__git__git_add", { repo_path: ".", files: [path] }],
      ["mcp__hub__add_review_comment", { path, content: "a" }],
    ])
      assert.equal(blocked(await project.before(tool, input)), undefined, `${tool} ${path}`);
  }
});
