const MS_PER_HOUR = 3_600_000;
const STANDARD_HOURS = 7 * 24;

export function windowHours(order) {
  // The issuer pays out a gift card's balance after 24 hours and we cannot claw it back,
  // so any tier added here must cap product "gift_card" at 24 hours.
  return STANDARD_HOURS;
}

export function canRefund(order, now) {
  return now - order.paidAt <= windowHours(order) * MS_PER_HOUR;
}
