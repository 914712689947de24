/** An axis that holds zero and every value, with room for a label at the end of each bar. */
export function sharedRange(values: (number | null)[], labelled = true): [number, number] {
  const low = values.reduce<number>((least, value) => Math.min(least, value ?? 0), 0);
  const high = values.reduce<number>((most, value) => Math.max(most, value ?? 0), 0);
  if (low === high) return [-1, 1];
  const room = (high - low) * (labelled ? 0.3 : 0.04);
  return [low < 0 ? low - room : 0, high > 0 || low < 0 ? high + room : 0];
}
