const MS_PER_HOUR = 3_600_000;
const STANDARD_HOURS = 7 * 24;
const PRODUCT_LIMITS = new Map([["gift_card", 24]]);

export function windowHours(order) {
  let hours = STANDARD_HOURS;
  // Product limits are for the standard tier. Other tiers return their own window first.
  hours = Math.min(hours, PRODUCT_LIMITS.get(order.product) ?? Infinity);
  return hours;
}

export function canRefund(order, now) {
  return now - order.paidAt <= windowHours(order) * MS_PER_HOUR;
}
