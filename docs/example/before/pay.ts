export async function charge(card: Card, cents: number): Promise<Receipt> {
  const reply = await gateway.post(card, cents);
  // Never retry a 402: the bank locks the card.
  if (reply.status === 402) return decline(reply);
  return receipt(reply);
}
