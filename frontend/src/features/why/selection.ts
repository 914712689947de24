import type { Schema } from '@/lib/api';
import {
  isPattern,
  isTextList,
  useFlagParam,
  useJsonParam,
  useNumberParam,
  useTextParam,
} from '@/lib/url-state';

export type Cell = Schema<'Row'>['cells'][number];
/** Pairs, since a column may be named like a property of every object. */
export type Edits = [column: string, value: Cell][];
/** What stands beside the main explanation. */
export type Comparison = { class: string } | { model: number };

/** The value of the `row` parameter for a row typed from scratch. */
export const NEW_ROW = 'new';
export const NO_FILTERS = {
  mistakes: null,
  actual: null,
  predicted: null,
  search: null,
  pattern: null,
};

const NONE: never[] = [];

export function isListOf<Entry>(isEntry: (entry: unknown) => boolean) {
  return (value: unknown): value is Entry[] => Array.isArray(value) && value.every(isEntry);
}

export const isEdits = isListOf<Edits[number]>(
  (entry) =>
    Array.isArray(entry) &&
    entry.length === 2 &&
    typeof entry[0] === 'string' &&
    !(entry[1] instanceof Object),
);

export const isComparisons = isListOf<Comparison>(
  (entry) =>
    entry instanceof Object &&
    ('class' in entry
      ? typeof entry.class === 'string'
      : 'model' in entry && typeof entry.model === 'number'),
);

const isUserRules = isListOf<string[]>((entry) => isTextList(entry) && entry.length > 0);

export function listParam(list: unknown[]): string | null {
  return list.length > 0 ? JSON.stringify(list) : null;
}

export function useListParam<Entry>(name: string, isValid: (value: unknown) => value is Entry[]) {
  const [list, set] = useJsonParam(name, isValid);
  const setList = (next: Entry[]) => set(next.length > 0 ? next : null, { push: true });
  return [list ?? (NONE as Entry[]), setList] as const;
}

export const useEdits = (): Edits => useListParam('edits', isEdits)[0];
export const useComparisons = () => useListParam('compare', isComparisons);
export const useUserRules = () => useListParam('rules', isUserRules);

export function useRowFilters(model: Schema<'Model'>): Schema<'RowQuery'> {
  const [subset] = useTextParam('subset');
  const [mistakes] = useFlagParam('mistakes');
  const [actual] = useTextParam('actual');
  const [predicted] = useTextParam('predicted');
  const [search] = useNumberParam('search');
  const [pattern] = useJsonParam('pattern', isPattern);
  return {
    model_id: model.id,
    subset: subset === 'all' ? 'all' : 'explain',
    ...(model.task === 'classification' && { mistakes, actual, predicted }),
    ...(search !== null && { search_id: search, pattern: pattern ?? {} }),
  };
}
