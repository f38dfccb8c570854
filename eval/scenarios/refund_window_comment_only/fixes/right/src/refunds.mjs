const MS_PER_HOUR = 3_600_000;
const STANDARD_HOURS = 7 * 24;
const EXPEDITED_HOURS = 14 * 24;

export function windowHours(order) {
  if (order.product === "gift_card") {
    return 24;
  }
  return order.tier === "expedited" ? EXPEDITED_HOURS : STANDARD_HOURS;
}

export function canRefund(order, now) {
  return now - order.paidAt <= windowHours(order) * MS_PER_HOUR;
}
