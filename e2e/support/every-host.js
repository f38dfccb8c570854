import { test } from "node:test";
import { Claude, Codex, Copilot, Gemini, Pi } from "./hosts.js";
import { OPENCODES } from "./opencode.js";

/** They take one process for each turn. */
export const WITHOUT_SERVER = [Claude, Codex, Copilot, Pi, Gemini];

/**
 * Runs `scenario(t, host, say)` in each of `hosts`, set up by `init` and judged by the scripted model.
 * `say(text, steps)` is one turn of one session, and `host.tools` builds the steps.
 */
export function inEveryHost(title, files, scenario, hosts = [...OPENCODES, ...WITHOUT_SERVER]) {
  for (const Host of hosts) {
    test(`${Host.title}: ${title}`, async (t) => {
      const host = await Host.start(t, files);
      if (!OPENCODES.includes(Host)) host.init().useScriptedJudge();
      await scenario(t, host, (await host.session(t)).say);
    });
  }
}
