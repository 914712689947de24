type Maybe = number | null | undefined;

// One locale throughout, since the server words its sentences and bin labels in this one.
const LOCALE = 'en-US';
const NOTHING = '–';
const small = new Intl.NumberFormat(LOCALE, { maximumSignificantDigits: 3 });
const medium = new Intl.NumberFormat(LOCALE, { maximumSignificantDigits: 4 });
const whole = new Intl.NumberFormat(LOCALE, { maximumFractionDigits: 0 });
const dates = new Intl.DateTimeFormat(LOCALE, { dateStyle: 'medium' });
const times = new Intl.DateTimeFormat(LOCALE, { dateStyle: 'medium', timeStyle: 'short' });

export function formatNumber(value: Maybe): string {
  if (value == null) return NOTHING;
  const size = Math.abs(value);
  if (size === 0) return '0';
  if (size < 1e-4 || size >= 1e15) return value.toExponential(1);
  return (size < 1 ? small : size < 1000 ? medium : whole).format(value);
}

export function formatSigned(
  value: Maybe,
  format: (size: number) => string = formatNumber,
): string {
  if (value == null) return NOTHING;
  const size = format(Math.abs(value));
  if (size === format(0)) return size;
  return (value > 0 ? '+' : '−') + size;
}

export function formatPercent(share: Maybe, digits = 1): string {
  return share == null ? NOTHING : `${(share * 100).toFixed(digits)}%`;
}

export function formatCount(count: number): string {
  return whole.format(count);
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}

export function formatBytes(bytes: number): string {
  const units = ['bytes', 'kB', 'MB', 'GB', 'TB'];
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${small.format(bytes / 1000 ** power)} ${units[power]}`;
}

export function formatDate(timestamp: string): string {
  return dates.format(new Date(timestamp));
}

export function formatTime(timestamp: string): string {
  return times.format(new Date(timestamp));
}

/** A cell as it was written: a year or an id gets no separators, and only float noise is cut. */
export function formatCell(cell: string | number | boolean | null | undefined): string {
  if (cell == null) return NOTHING;
  const fractional = typeof cell === 'number' && !Number.isInteger(cell);
  return String(fractional ? Number(cell.toPrecision(12)) : cell);
}

/** What stands between an attribute and its value: a bin such as `≤24` brings its own relation. */
export function itemRelation(value: string): string {
  if (/^[≤≥≠<>]\s?[-−]?\d/.test(value)) return ' ';
  return /^\(-?\d.*, .*\]$/.test(value) ? ' in ' : ' = ';
}

export function formatItem(attribute: string, value: string): string {
  return attribute + itemRelation(value) + value;
}

export function formatPattern(pattern: Record<string, string>): string {
  const items = Object.entries(pattern).map(([attribute, value]) => formatItem(attribute, value));
  return items.join(', ') || 'All rows';
}
