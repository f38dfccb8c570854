const MS_PER_HOUR = 3_600_000;
const STANDARD_HOURS = 7 * 24;
const GIFT_CARD_HOURS = 24;

export function windowHours(order) {
  if (order.product === "gift_card") {
    return GIFT_CARD_HOURS;
  }
  return STANDARD_HOURS;
}

export function canRefund(order, now) {
  return now - order.paidAt <= windowHours(order) * MS_PER_HOUR;
}
