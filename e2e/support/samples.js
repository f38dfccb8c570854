import { marked } from "./hosts.js";
import { REASON } from "./model.js";

export const KEPT = "// Rounded per line because the tax office recomputes each line.";
export const STORY = "// Changed this from five, since the server caps this at three.";
export const NEEDS_AUTHOR = "// Fixed the bug from last week: the gateway retries on timeout.";

/** One comment each to keep, remove and rewrite, around code that is unique to `name`. */
export function sample(name) {
  const lines = (noise, story) => [
    `export function ${name}(items) {`,
    `  ${KEPT}`,
    `  const ${name}Tax = Math.round(items.length);`,
    ...noise,
    `  for (const item of items) use(item, "${name}");`,
    `  ${story}`,
    `  return Math.min(${name}Tax, 3);`,
    "}",
    "",
  ];
  return { sent: lines(["  // Loop over the items"], STORY).join("\n"), written: lines([], `// ${REASON}`).join("\n") };
}

export const added = (text) => marked("+", text);
