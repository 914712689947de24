import type { Schema } from '@/lib/api';
import { isTextList, useJsonParam, useNumberParam, useTextParam } from '@/lib/url-state';
import { useWorkspace } from '@/lib/workspace';

export type SearchOptions = Required<Schema<'SearchOptions'>>;

export const ALGORITHMS = [
  { value: 'bitset', label: 'Bitset (fastest)' },
  { value: 'apriori', label: 'Apriori' },
  { value: 'fpgrowth', label: 'FP-growth' },
] as const;

const DEFAULT_SUPPORT = 0.05;

// In the URL, these come before the id or the name of the baseline.
export const BASELINE_MODEL = 'model:';
export const BASELINE_COLUMN = 'column:';

/** The columns that are being measured, and so cannot also describe a subgroup. */
export function outcomeColumns(
  { setup }: Schema<'Dataset'>,
  { score, baseline }: Schema<'SearchOptions'>,
) {
  return score == null ? [setup.target, setup.prediction, baseline] : [score];
}

function useRanking(rows: number): SearchOptions['ranking'] {
  const [valuation] = useTextParam('rank');
  const [k] = useNumberParam('k');
  const [exponent] = useNumberParam('exponent');
  const [first] = useTextParam('first');
  if (valuation !== 'top_k' && valuation !== 'power') return null;
  return {
    valuation,
    k: k ?? Math.ceil(rows / 10),
    exponent: exponent ?? -0.1,
    ascending: first === 'lowest',
  };
}

/** The baseline, unless it is gone or has itself become what is examined. */
function useBaseline(enabled: boolean) {
  const { dataset, models, model } = useWorkspace();
  const [text] = useTextParam('baseline');
  const chosen = enabled ? text : null;
  const older = models.find(({ id }) => chosen === BASELINE_MODEL + id && id !== model?.id);
  const column = dataset.columns.find(({ name }) => chosen === BASELINE_COLUMN + name)?.name;
  const examined = !model && column === dataset.setup.prediction;
  return { baseline: examined ? null : (column ?? null), baseline_model_id: older?.id ?? null };
}

/** What to mine, as the URL has it. */
export function useSearchOptions(defaultSupport = DEFAULT_SUPPORT) {
  const { dataset, model } = useWorkspace();
  const [chosenScore] = useTextParam('score');
  const [rows] = useTextParam('rows');
  const [positive] = useTextParam('positive');
  const [support] = useNumberParam('support');
  const [length] = useNumberParam('length');
  const [algorithm] = useTextParam('algorithm');
  const [cuts] = useTextParam('cuts');
  const [attributes] = useJsonParam('attributes', isTextList);
  const ranking = useRanking(dataset.rows);

  const hasPredictions = model !== undefined || dataset.setup.prediction != null;
  const score = chosenScore ?? (hasPredictions ? null : (dataset.setup.score ?? null));
  const baseline = useBaseline(score === null);
  const measured = outcomeColumns(dataset, { score, ...baseline });
  const options: SearchOptions = {
    model_id: score === null ? (model?.id ?? null) : null,
    subset: rows === 'all' ? 'all' : 'explain',
    positive: score === null ? positive : null,
    score,
    ranking: score === null ? null : ranking,
    ...baseline,
    cut_by: cuts,
    attributes: attributes?.filter((name) => !measured.includes(name)) ?? null,
    min_support: support ?? defaultSupport,
    max_length: length,
    algorithm: ALGORITHMS.find(({ value }) => value === algorithm)?.value ?? 'bitset',
  };
  return { options, hasPredictions, hasOutcome: hasPredictions || score !== null };
}
