import { createHash } from "node:crypto";

const SEED = "comment-judge 1";

/**
 * A random order that is the same on every run. Adding an item leaves the others in their order.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} nameOf
 */
export function shuffled(items, nameOf) {
  const ranked = items.map((item) => ({
    item,
    rank: createHash("sha256")
      .update(SEED + nameOf(item))
      .digest(),
  }));
  ranked.sort((a, b) => a.rank.compare(b.rank));
  return ranked.map(({ item }) => item);
}
