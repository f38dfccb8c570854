// What people, agents and models read, word for word.
import { test } from "node:test";
import { checkout, command } from "./support/scratch.js";
import { CART, PAY, shop, WORK } from "./support/shop.js";
import { assertSnapshot } from "./support/snapshot.js";

const section = (title, text) => (text ? `--- ${title}\n${text.trimEnd()}\n` : "");

/** Runs each command line in turn, and gives all that they print. */
async function transcript(project, ...lines) {
  let text = "";
  for (const line of lines) {
    const { status, stdout, stderr } = await project.start(command, line.split(" "));
    const printed = /json|sarif/.test(line) && stdout ? `${JSON.stringify(JSON.parse(stdout), null, 2)}\n` : stdout;
    text += `$ comment-judge ${line}\n${printed}${section("standard error", stderr)}--- exit ${status}\n\n`;
  }
  return text;
}

function requestsTo(model) {
  const shown = [...model.judgeRequests, ...model.secondLooks].map(
    ({ system, prompt, body: { messages: _, ...options } }) => [
      section("system", system),
      section("prompt", JSON.stringify(prompt, null, 2)),
      section("options", JSON.stringify(options, null, 2)),
    ],
  );
  return shown.flat().join("");
}

/** Plays Claude Code's part, and records what the hook answers. */
class Conversation {
  text = "";
  #calls = 0;

  constructor(project) {
    this.project = project;
  }

  async send(hook_event_name, fields = {}) {
    const answer = await this.project.hook("claude", { hook_event_name, ...fields });
    const output = answer.hookSpecificOutput ?? {};
    this.text += [
      `=== ${[hook_event_name, fields.tool_name].filter(Boolean).join(" ")}\n`,
      section("to the person", answer.systemMessage),
      section("to the agent", output.additionalContext),
      section("blocked", answer.reason),
      section(output.permissionDecision, output.permissionDecisionReason),
      section("amended content", output.updatedInput?.content),
    ].join("");
    return output;
  }

  async write(file, content) {
    const call = { tool_name: "Write", tool_use_id: `call${++this.#calls}` };
    const sent = { file_path: this.project.path(file), content };
    const { permissionDecision, updatedInput = sent } = await this.send("PreToolUse", { ...call, tool_input: sent });
    if (permissionDecision === "deny") return;
    this.project.write({ [file]: updatedInput.content });
    await this.send("PostToolUse", { ...call, tool_input: updatedInput });
  }

  async writeByShell(file, content) {
    const tool_input = { command: `cat > ${file} <<'END'\n${content}END` };
    const call = { tool_name: "Bash", tool_use_id: `call${++this.#calls}`, tool_input };
    await this.send("PreToolUse", call);
    this.project.write({ [file]: content });
    await this.send("PostToolUse", call);
    this.show(file);
  }

  show(file) {
    this.text += section(`${file} on disk`, this.project.read(file));
  }
}

const SHORTENED = "export function charge(card, response) {\n  // ... rest of the code unchanged ...\n}\n";

/** For each kind of note: the project's settings, and what the agent does. */
const NOTES = {
  amended: ["", (agent) => agent.write("src/cart.js", CART)],
  suggestions: ['mode = "suggest"', (agent) => agent.write("src/cart.js", CART)],
  "unsafe fix": [
    "",
    async (agent) => {
      agent.project.write({ "eslint.config.js": WORK["eslint.config.js"] });
      await agent.write("src/noop.js", WORK["src/noop.js"]);
      agent.show("src/noop.js");
    },
  ],
  rejection: [
    'style = "strict"',
    async (agent) => {
      for (const _ of ["sent", "sent again"])
        await agent.write("src/stock.py", WORK["src/stock.py"].split("\n\n\n")[0].concat("\n"));
    },
  ],
  placeholder: ["", (agent) => agent.write("src/pay.js", SHORTENED)],
  "lost reason": ["", (agent) => agent.write("src/pay.js", PAY.replace(/.*Never retry.*\n/, ""))],
  stale: ["", (agent) => agent.write("src/pay.js", PAY.replace("= 3", "= 5"))],
  "lost reason and stale as errors": ['style = "strict"', (agent) => agent.write("src/pay.js", WORK["src/pay.js"])],
  "shell write": ["", (agent) => agent.writeByShell("src/cart.js", CART)],
  "turn's end": [
    'when = "turn"',
    async (agent) => {
      await agent.write("src/cart.js", CART);
      await agent.send("Stop");
      agent.show("src/cart.js");
      await agent.send("UserPromptSubmit", { prompt: "Go on." });
    },
  ],
};

for (const judge of ["builtin", "model"]) {
  for (const [name, verb] of [
    ["check", "check"],
    ["audit", "audit --all"],
  ]) {
    for (const format of ["text", "short", "json", "sarif", "github", "rdjson"]) {
      test(`${name} as ${format}, by the ${judge} judge`, async (t) => {
        const project = (await shop(t, judge)).write(WORK);
        assertSnapshot(`${name}-${format}-${judge}`, project, await transcript(project, `${verb} --format ${format}`));
      });
    }

    test(`${name} in brief, by the ${judge} judge`, async (t) => {
      const project = (await shop(t, judge)).write(WORK);
      const printed = await transcript(project, `${verb} --statistics --summary ../summary.md`, `${verb} --quiet`);
      assertSnapshot(`${name}-brief-${judge}`, project, printed + section("summary", project.read("../summary.md")));
    });

    test(`${name} --fix and then last, by the ${judge} judge`, async (t) => {
      const project = (await shop(t, judge)).write(WORK);
      project.git("add", "-A");
      const printed = await transcript(project, `${verb} --diff`, `${verb} --fix`, "last", "last -n 2 --json");
      const changed = project.git("diff").replace(/^index .*\n/gm, "");
      assertSnapshot(`${name}-fix-${judge}`, project, printed + section("changed on disk", changed));
    });
  }

  for (const [kind, [settings, act]] of Object.entries(NOTES)) {
    test(`the note on ${kind}, by the ${judge} judge`, async (t) => {
      const agent = new Conversation((await shop(t, judge)).commit({ ".comment-judge.toml": settings }));
      await act(agent);
      const name = `note-${kind.replace("'", "").replaceAll(" ", "-")}-${judge}`;
      assertSnapshot(name, agent.project, agent.text + (await transcript(agent.project, "last -n 1")));
    });
  }

  test(`the answers of opencode's tools, by the ${judge} judge`, async (t) => {
    const project = (await shop(t, judge)).write(WORK);
    const script = `
      const { default: plugin } = await import(${JSON.stringify(`${checkout}/plugin.js`)});
      const group = new Proxy({}, { get: () => async () => ({ data: {} }) });
      const hooks = await plugin.server({ client: new Proxy({}, { get: () => group }), directory: process.cwd() });
      const alive = setInterval(() => {}, 1000);
      for (const [name, args] of [["judge_comments", {}], ["audit_comments", { all: true }]])
        console.log("=== " + name + "\\n" + (await hooks.tool[name].execute(args, { sessionID: "s" })));
      process.exit();`;
    const { stdout, stderr } = await project.start(process.execPath, ["--input-type=module", "-e", script]);
    assertSnapshot(`tools-${judge}`, project, stdout + section("standard error", stderr));
  });
}

test("what is said when the model fails", async (t) => {
  const project = await shop(t, "model");
  project.model.judge = () => ({ status: 400, text: "The model is not loaded." });
  const agent = new Conversation(project);
  await agent.write("src/cart.js", CART);
  const printed = await transcript(project.write(WORK), "check", "check --format json", "audit --all");
  assertSnapshot("model-failure", project, agent.text + printed);
});

for (const [name, ask] of Object.entries({
  check: (project) => transcript(project.write(WORK), "check"),
  audit: (project) => transcript(project, "audit --all"),
  async edit(project) {
    const agent = new Conversation(project);
    await agent.send("UserPromptSubmit", { prompt: "Add up the cart." });
    await agent.write("src/cart.js", CART);
  },
})) {
  test(`the request that a model gets for ${name}`, async (t) => {
    const project = (await shop(t, "model")).commit({
      ".comment-judge.md": "Write comments in English.\n",
      "AGENTS.md": "## Comments\n\nKeep the comments that name the bank.\n",
    });
    await ask(project);
    assertSnapshot(`request-${name}`, project, requestsTo(project.model));
  });
}

test("the briefing in each style", async (t) => {
  const agent = new Conversation(await shop(t, "builtin"));
  for (const style of ["relaxed", "standard", "strict"]) {
    agent.project.write({ ".comment-judge.toml": `style = "${style}"` });
    await agent.send("SessionStart", { session_id: style, source: "startup" });
  }
  assertSnapshot("briefing", agent.project, agent.text);
});

test("explain, for each rule", async (t) => {
  const project = await shop(t, "builtin");
  const rules = project.run(["explain"]).stdout.match(/^[a-z-]+(?= {2})/gm);
  assertSnapshot("explain", project, await transcript(project, "explain", ...rules.map((rule) => `explain ${rule}`)));
});

test("policy", async (t) => {
  const project = await shop(t, "builtin");
  assertSnapshot("policy", project, await transcript(project, "policy"));
});

test("--help groups the commands", async (t) => {
  const project = await shop(t, "builtin");
  assertSnapshot("help", project, await transcript(project, "--help"));
});
