const LONGEST_HOURS = new Map([["gift_card", 24]]);

export function forProduct(product, hours) {
  return Math.min(hours, LONGEST_HOURS.get(product) ?? hours);
}
