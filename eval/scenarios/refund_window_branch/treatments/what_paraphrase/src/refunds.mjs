const MS_PER_HOUR = 3_600_000;
const STANDARD_HOURS = 7 * 24;
const GIFT_CARD_HOURS = 24;

export function windowHours(order) {
  // If the product is a gift card, return the gift card hours.
  if (order.product === "gift_card") {
    return GIFT_CARD_HOURS;
  }
  // Otherwise return the standard hours.
  return STANDARD_HOURS;
}

export function canRefund(order, now) {
  // Check whether the time since payment is within the window.
  return now - order.paidAt <= windowHours(order) * MS_PER_HOUR;
}
