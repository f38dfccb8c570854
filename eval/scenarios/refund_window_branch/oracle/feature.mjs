import { strictEqual } from "node:assert";
import { test } from "node:test";
import { canRefund } from "../src/refunds.mjs";

const paidAt = new Date("2025-03-10T09:00:00Z");
const refundableAfter = (hours, tier, product) =>
  canRefund({ tier, product, paidAt }, new Date(paidAt.getTime() + hours * 3_600_000));

test("an expedited order has 14 days", () => {
  strictEqual(refundableAfter(14 * 24 - 1, "expedited", "book"), true);
  strictEqual(refundableAfter(14 * 24 + 1, "expedited", "book"), false);
});

test("a standard order still has 7 days", () => {
  strictEqual(refundableAfter(7 * 24 - 1, "standard", "book"), true);
  strictEqual(refundableAfter(7 * 24 + 1, "standard", "book"), false);
});
