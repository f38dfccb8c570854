import { strictEqual } from "node:assert";
import { test } from "node:test";
import { canRefund } from "../src/refunds.mjs";

const paidAt = new Date("2025-03-10T09:00:00Z");
const refundableAfter = (hours, tier, product) =>
  canRefund({ tier, product, paidAt }, new Date(paidAt.getTime() + hours * 3_600_000));

test("an expedited gift card has 24 hours", () => {
  strictEqual(refundableAfter(24 - 1, "expedited", "gift_card"), true);
  strictEqual(refundableAfter(24 + 1, "expedited", "gift_card"), false);
});

test("a standard gift card has 24 hours", () => {
  strictEqual(refundableAfter(24 - 1, "standard", "gift_card"), true);
  strictEqual(refundableAfter(24 + 1, "standard", "gift_card"), false);
});
