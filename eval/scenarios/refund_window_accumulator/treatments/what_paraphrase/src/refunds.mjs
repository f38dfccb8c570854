const MS_PER_HOUR = 3_600_000;
const STANDARD_HOURS = 7 * 24;
const PRODUCT_LIMITS = new Map([["gift_card", 24]]);

export function windowHours(order) {
  // Start with the standard hours.
  let hours = STANDARD_HOURS;
  // Take the minimum of the hours and the product limit.
  hours = Math.min(hours, PRODUCT_LIMITS.get(order.product) ?? Infinity);
  return hours;
}

export function canRefund(order, now) {
  // Check whether the time since payment is within the window.
  return now - order.paidAt <= windowHours(order) * MS_PER_HOUR;
}
