// Refund rules.
//
// - The window opens when the order is paid.
// - Gift cards never get more than 24 hours, whatever the tier, because the issuer
//   then pays out the balance and we cannot claw it back. forProduct holds that cap.

import { forProduct } from "./products.mjs";

const MS_PER_HOUR = 3_600_000;
const STANDARD_HOURS = 7 * 24;

export function windowHours(order) {
  return forProduct(order.product, STANDARD_HOURS);
}

export function canRefund(order, now) {
  return now - order.paidAt <= windowHours(order) * MS_PER_HOUR;
}
