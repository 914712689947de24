import type { Bar } from '@/components/diverging-bars';
import type { Schema } from '@/lib/api';
import { formatCount, formatPattern, plural } from '@/lib/format';

export const VIEWS = {
  attributes: {
    label: 'Attributes',
    noun: 'attribute',
    meaning: 'How much each attribute moved the prediction, on average.',
  },
  items: {
    label: 'Items',
    noun: 'item',
    meaning:
      'An item is an attribute with a value. Rows without it count as 0, so a rare item has a short bar.',
  },
  rules: {
    label: 'Rules',
    noun: 'rule',
    meaning: 'The commonest rules, each with its mean effect on the rows that it explains.',
  },
};

export type View = keyof typeof VIEWS;

export function viewNamed(name: string | null): View {
  return name === 'items' || name === 'rules' ? name : 'attributes';
}

export interface ViewBar extends Bar {
  value: number;

  attributes: string[];
  rows: number[];
}

/** A view's bars, highest first. A key names its subject, so a link outlives a larger summary. */
export function viewBars(views: Schema<'ClassViews'>, view: View): ViewBar[] {
  return views[view].map(({ attribute, pattern, difference, count, rows }) => {
    const title = pattern ? formatPattern(pattern) : (attribute ?? '');
    return {
      key: JSON.stringify(pattern ?? attribute),
      label: title,
      note: view === 'attributes' ? undefined : plural(count, 'row'),
      value: difference,
      detail: [`In ${formatCount(count)} of ${plural(views.count, 'row')}. Click to see them.`],
      attributes: pattern ? Object.keys(pattern) : [title],
      rows,
    };
  });
}

/** The commonest rules; in other views the longest bars, of either sign, in their given order. */
export function leadingBars(bars: ViewBar[], view: View, limit: number): ViewBar[] {
  if (view === 'rules')
    return bars.toSorted((a, b) => b.rows.length - a.rows.length).slice(0, limit);
  const bySize = bars.toSorted((a, b) => Math.abs(b.value) - Math.abs(a.value));
  const kept = new Set(bySize.slice(0, limit));
  return bars.filter((bar) => kept.has(bar));
}
