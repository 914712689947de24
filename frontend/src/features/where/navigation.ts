import { useSetParams } from '@/lib/url-state';

import type { Pattern } from './patterns';

type Changes = Record<string, string | number | null>;

export const NO_FILTERS = {
  containing: null,
  prune: null,
  shortest: null,
  longest: null,
  smallest: null,
  sign: null,
  significant: null,
};

/** New cuts or attributes make new items, and the selected ones may no longer exist. */
export const NO_ITEMS = { pattern: null, containing: null };

/** The moves on this screen. Each is a change to the URL that the back button undoes. */
export function useMoves() {
  const setParams = useSetParams();
  const go = (changes: Changes) => setParams(changes, { push: true });
  /** For a change to what the table holds, after which its page number means nothing. */
  const change = (changes: Changes) => go({ ...changes, page: null });
  return {
    go,
    change,
    select: (pattern: Pattern) => go({ pattern: JSON.stringify(pattern), open: null, node: null }),
    listContaining: (pattern: Pattern, changes: Changes) =>
      change({ ...NO_FILTERS, tab: 'subgroups', containing: JSON.stringify(pattern), ...changes }),
  };
}
