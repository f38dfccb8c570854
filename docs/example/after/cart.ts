export type Item = { name: string; cents: number; quantity: number };

// Count the items
export function count(items: Item[]): number {
  return items.length;
}

export function total(items: Item[], taxRate: number): number {
  // Initialize the sum
  let sum = 0;
  // Loop over the items
  for (const item of items) {
    // Rounded per line because the tax office rejects totals that differ.
    sum += Math.round(item.cents * item.quantity * (1 + taxRate));
  }
  // eslint-disable-next-line no-console
  console.debug(sum);
  return sum; // Return the sum
}
