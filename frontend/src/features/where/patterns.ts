export type Pattern = Record<string, string>;

/** The same text for the same items, in whatever order they come. */
export function patternKey(pattern: Pattern): string {
  return JSON.stringify(Object.entries(pattern).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function patternLength(pattern: Pattern): number {
  return Object.keys(pattern).length;
}

export function withItem(pattern: Pattern, item: { attribute: string; value: string }): Pattern {
  return { ...pattern, [item.attribute]: item.value };
}

export function withoutItem(pattern: Pattern, attribute: string): Pattern {
  return Object.fromEntries(Object.entries(pattern).filter(([name]) => name !== attribute));
}
