import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { command, Scratch } from "../__test__/support/scratch.js";
import { Claude } from "./support/hosts.js";
import { call } from "./support/model.js";

const SETTINGS = `backend = "builtin"

[[override]]
paths = ["examples/**"]
rules = { restatement = "off" }
`;
const loop = (name) => `for (const item of ${name}) use(item);\n`;
const narrated = (name) => `// Loop over the ${name}\n${loop(name)}`;
const DOCUMENTED = 'def get_user(user_id):\n    """Get the user."""\n    return db.get(user_id)\n';

test("the agent's edit, the pre-commit hook and a check in a fresh clone agree", async (t) => {
  const files = { ".comment-judge.toml": SETTINGS, "cart.py": "def get_cart(cart_id):\n    return db.cart(cart_id)\n" };
  const host = (await Claude.start(t, files)).init("--global");
  fs.symlinkSync(command, path.join(host.base, "bin/comment-judge"));
  const hook = "#!/bin/sh\nexec comment-judge check --staged HEAD\n";
  fs.writeFileSync(host.path(".git/hooks/pre-commit"), hook, { mode: 0o755 });
  host.write({ [`${host.home}/.gitconfig`]: "[user]\nname = Test\nemail = test@example.com\n" });
  host.git("checkout", "-q", "-b", "work");
  const commit = (flags = "") => host.start("sh", ["-c", `git add -A && git commit -q ${flags} -m work`]);
  const checkFreshClone = () => {
    const ci = new Scratch({}, { git: false });
    ci.git("clone", "-q", host.dir, ".");
    return ci.run(["check", "origin/main"]);
  };

  const sent = {
    "user.py": DOCUMENTED,
    "examples/a.js": narrated("items"),
    "cut.js": narrated("items"),
    "restored.js": narrated("orders"),
  };
  const writes = Object.entries(sent).map(([file, content]) => call("Write", { file_path: host.path(file), content }));
  await host.ask("Write the user lookup, and add docstrings", writes);
  assert.deepEqual(
    Object.keys(sent).map((file) => host.read(file)),
    [DOCUMENTED, narrated("items"), loop("items"), loop("orders")],
  );
  const removal = JSON.parse(host.run(["last", "--json"]).stdout).find((entry) => entry.path === "restored.js");
  host.run(["undo", removal.id]);

  const first = await commit();
  assert.equal(first.status, 0, first.stderr);
  const [record] = first.stderr.match(/comment-judge keep .*/);
  assert.equal(record, "comment-judge keep restored.js:1 user.py:2");
  assert.equal(checkFreshClone().status, 1);

  await host.start("sh", ["-c", record]);
  const second = await commit();
  assert.deepEqual([second.status, /note:|warning:/.test(second.stderr)], [0, false], second.stderr);
  const agreed = checkFreshClone();
  assert.deepEqual([agreed.status, agreed.stderr], [0, ""], agreed.stdout);

  host.write({ "cut.js": narrated("items") });
  assert.equal((await commit()).status, 1);
  await commit("--no-verify");
  assert.equal(checkFreshClone().status, 1);
});
