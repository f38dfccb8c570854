const MS_PER_HOUR = 3_600_000;
const STANDARD_HOURS = 7 * 24;
const PRODUCT_LIMITS = new Map([["gift_card", 24]]);

/**
 * Calculates the refund window for the given order.
 *
 * This function starts from a base value and adjusts it as needed, providing
 * a flexible and maintainable way to compute the result.
 *
 * @param order - The order to evaluate.
 * @returns The refund window, in hours.
 */
export function windowHours(order) {
  let hours = STANDARD_HOURS;
  hours = Math.min(hours, PRODUCT_LIMITS.get(order.product) ?? Infinity);
  return hours;
}

/**
 * Determines whether the given order is eligible for a refund.
 *
 * @param order - The order to evaluate.
 * @param now - The current date and time.
 * @returns True if the order can be refunded, false otherwise.
 */
export function canRefund(order, now) {
  return now - order.paidAt <= windowHours(order) * MS_PER_HOUR;
}
