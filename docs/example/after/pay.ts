export async function charge(card: Card, cents: number): Promise<Receipt> {
  // Updated this as requested in the review (phase 2, #418). The gateway
  // counts in whole cents, so fractions are rounded up (issue 212).
  const reply = await gateway.post(card, Math.ceil(cents));
  if (reply.status === 402) return decline(reply);
  // Return the receipt
  return receipt(reply);
}
