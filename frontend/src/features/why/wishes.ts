import type { Schema } from '@/lib/api';
import { isTextList, useFlagParam, useJsonParam, useTextParam } from '@/lib/url-state';

import { isListOf, useListParam } from './selection';

/** Both ends of a number or date, blank where open; or the allowed categories. */
export type Bound = [attribute: string, values: string[]];

const isBounds = isListOf<Bound>(
  (entry) => Array.isArray(entry) && typeof entry[0] === 'string' && isTextList(entry[1]),
);

/** What the user asks of a counterfactual. Locks and bounds stay from row to row. */
export function useWishes(model: Schema<'Model'>, predicted: string | number) {
  const [allLocks, setLocks] = useListParam('lock', isTextList);
  const [allBounds, setBounds] = useListParam('bounds', isBounds);
  const [asked, setClass] = useTextParam('to');
  const [typedRange, setRange] = useJsonParam('range', isTextList);
  const [more, setMore] = useFlagParam('more');

  const locks = allLocks.filter((name) => model.features.includes(name));
  const bounds = allBounds.filter(([name]) => model.features.includes(name));
  const classes = model.classes.filter((label) => label !== predicted);
  const wanted = asked !== null && classes.includes(asked) ? asked : null;
  const range = typedRange ?? [];
  const [low = null, high = null] = range.map((end) => (end === '' ? null : Number(end)));
  const ranged = model.task === 'regression' && (low ?? high) !== null;
  const request: Schema<'CounterfactualRequest'> = {
    to: ranged ? { low, high } : wanted,
    fixed: locks,
    bounds: Object.fromEntries(bounds.filter(([, values]) => values.some(Boolean))),
    count: 4,
    extra_changes: more ? 1 : 0,
  };
  const setters = { setLocks, setBounds, setClass, setRange, setMore };
  return { request, locks, bounds, classes, wanted, range, more, ...setters };
}

export type Wishes = ReturnType<typeof useWishes>;
