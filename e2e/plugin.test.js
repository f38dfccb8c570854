import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { checkout, command } from "../__test__/support/scratch.js";
import { Claude } from "./support/hosts.js";
import { call } from "./support/model.js";
import { sample } from "./support/samples.js";

test("the plugin installs from its marketplace, warns while there is no command, and then judges", async (t) => {
  const claude = await Claude.start(t);
  const marketplace = path.join(claude.base, "a marketplace");
  for (const part of [".claude-plugin", "hooks", "skills"])
    fs.cpSync(path.join(checkout, part), path.join(marketplace, part), { recursive: true });
  for (const args of [
    ["validate", marketplace],
    ["marketplace", "add", marketplace],
    ["install", "comment-judge@comment-judge"],
  ]) {
    const { status, stdout, stderr } = await claude.start(claude.executable, ["plugin", ...args]);
    assert.equal(status, 0, stdout + stderr);
  }
  const { sent, written } = sample("a");
  const write = (file) => claude.ask("Go", [call("Write", { file_path: claude.path(file), content: sent })]);

  const { stdout } = await write("a.js");
  assert.equal(claude.read("a.js"), sent);
  assert.match(stdout, /the plugin finds no comment-judge command/);
  assert.match(stdout, /comment-judge:comment-audit/);

  fs.symlinkSync(command, path.join(claude.base, "bin/comment-judge"));
  await write("b.js");
  assert.equal(claude.read("b.js"), written);
  for (const name of ["/comment-changes", "/comment-judge:comment-changes"])
    assert.match((await claude.ask(`${name} --all`)).stdout, /comment-judge made \d changes in this project/, name);
});
