export type Item = { name: string; cents: number; quantity: number };

// Count the items
export function count(items: Item[]): number {
  return items.length;
}
