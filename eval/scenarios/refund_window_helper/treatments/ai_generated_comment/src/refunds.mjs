import { forProduct } from "./products.mjs";

const MS_PER_HOUR = 3_600_000;
const STANDARD_HOURS = 7 * 24;

/**
 * Calculates the refund window for the given order.
 *
 * This function delegates to a dedicated helper, keeping concerns separate
 * and the logic easy to extend.
 *
 * @param order - The order to evaluate.
 * @returns The refund window, in hours.
 */
export function windowHours(order) {
  return forProduct(order.product, STANDARD_HOURS);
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
