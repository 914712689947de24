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

/** The columns that are being measured, and so cannot also describe a subgroup. */
export function outcomeColumns({ setup }: Schema<'Dataset'>, score: string | null) {
  return score === null ? [setup.target, setup.prediction] : [score];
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

/** What to mine, as the URL has it. */
export function useSearchOptions(defaultSupport = DEFAULT_SUPPORT) {
  const { dataset, model } = useWorkspace();
  const [chosenScore] = useTextParam('score');
  const [rows] = useTextParam('rows');
  const [positive] = useTextParam('positive');
  const [support] = useNumberParam('support');
  const [length] = useNumberParam('length');
  const [algorithm] = useTextParam('algorithm');
  const [attributes] = useJsonParam('attributes', isTextList);
  const ranking = useRanking(dataset.rows);

  const hasPredictions = model !== undefined || dataset.setup.prediction != null;
  const score = chosenScore ?? (hasPredictions ? null : (dataset.setup.score ?? null));
  const measured = outcomeColumns(dataset, score);
  const options: SearchOptions = {
    model_id: score === null ? (model?.id ?? null) : null,
    subset: rows === 'all' ? 'all' : 'explain',
    positive: score === null ? positive : null,
    score,
    ranking: score === null ? null : ranking,
    attributes: attributes?.filter((name) => !measured.includes(name)) ?? null,
    min_support: support ?? defaultSupport,
    max_length: length,
    algorithm: ALGORITHMS.find(({ value }) => value === algorithm)?.value ?? 'bitset',
  };
  return { options, hasPredictions, hasOutcome: hasPredictions || score !== null };
}
