import { monitorEventLoopDelay } from "node:perf_hooks";
import plugin from "../../plugin.js";
import { printTable } from "./measure.js";
import { env, repository, typescriptFile, write } from "./workplace.js";

const EDITS = 10_000;
const EDITS_PER_SESSION = 10;

/**
 * The plugin in this process, called as opencode calls it, with the built-in judge.
 * @returns {Promise<void>}
 */
export async function resident() {
  Object.assign(process.env, env);
  const directory = repository([]);
  const answer = async () => ({ data: {} });
  const client = { session: { get: answer, messages: answer }, tui: { showToast: answer }, app: { log: answer } };
  const hooks = /** @type {any} */ (await plugin.server({ client, directory }));

  /** @type {(sessionID: string, filePath: string, content: string) => Promise<void>} */
  async function writeAsAgent(sessionID, filePath, content) {
    const [input, call, result] = [
      { sessionID, callID: filePath, tool: "write" },
      { args: { filePath, content } },
      { output: "" },
    ];
    await hooks["tool.execute.before"](input, call);
    write(directory, [[filePath, call.args.content]]);
    await hooks["tool.execute.after"]({ ...input, ...call }, result);
    if (!result.output.includes("removed")) throw new Error(`${filePath} was not judged`);
  }
  const noise = (/** @type {number} */ n) => `// Loop over the items\nfor (const item of items) use(item, ${n});\n`;

  const megabytes = [];
  for (let n = 1; n <= EDITS; n++) {
    await writeAsAgent(
      `session${Math.floor(n / EDITS_PER_SESSION)}`,
      `file${n % EDITS_PER_SESSION}.ts`,
      noise(n) +
        typescriptFile(3)
          .replace(/ *\/\/.*\n/g, "")
          .repeat(2) +
        (n % 20 < 10 ? "" : "\n"),
    );
    if (n % (EDITS / 5) === 0) {
      globalThis.gc?.();
      megabytes.push((process.memoryUsage.rss() / 2 ** 20).toFixed(0));
    }
  }
  const large = noise(0) + typescriptFile(4000);
  const delay = monitorEventLoopDelay({ resolution: 1 });
  const started = performance.now();
  delay.enable();
  await writeAsAgent("large", "large.ts", large);
  delay.disable();
  printTable([
    ["In the host's process", "Measured"],
    ["Memory after each 2,000 of 10,000 edits in 1,000 sessions", `${megabytes.join(", ")} MB`],
    [
      `Writing a ${(large.length / 1e6).toFixed(1)} MB file`,
      `${(performance.now() - started).toFixed(0)} ms, of which the event loop stood still for at most ${(delay.max / 1e6).toFixed(0)} ms`,
    ],
  ]);
}
