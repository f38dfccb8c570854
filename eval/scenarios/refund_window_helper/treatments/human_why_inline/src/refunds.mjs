import { forProduct } from "./products.mjs";

const MS_PER_HOUR = 3_600_000;
const STANDARD_HOURS = 7 * 24;

export function windowHours(order) {
  // The issuer pays out a gift card's balance after 24 hours and we cannot claw it back,
  // so every tier must go through forProduct, which holds that cap.
  return forProduct(order.product, STANDARD_HOURS);
}

export function canRefund(order, now) {
  return now - order.paidAt <= windowHours(order) * MS_PER_HOUR;
}
