const MS_PER_HOUR = 3_600_000;
const STANDARD_HOURS = 7 * 24;

export function windowHours(order) {
  // AIDEV-NOTE: any tier added here must cap product "gift_card" at 24 hours, because the
  // issuer then pays out the balance for good.
  return STANDARD_HOURS;
}

export function canRefund(order, now) {
  return now - order.paidAt <= windowHours(order) * MS_PER_HOUR;
}
