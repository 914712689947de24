import { useDebouncedValue } from '@mantine/hooks';
import { useQueries, useQuery, type UseQueryResult } from '@tanstack/react-query';

import { api, unwrap, type Schema } from '@/lib/api';
import { inModel } from '@/lib/queries';

import type { Question, Side } from './sides';

export const TYPING_PAUSE_MS = 200;

// A key holds all that its answer depends on and no query keeps an earlier answer, so a number
// never stands under a label that it does not belong to.
export function keyOf({ model, position, edits }: Question) {
  return [model.id, model.threshold, model.positive, position, edits];
}

export function bodyOf({ position, edits }: Question) {
  return { row: position, values: Object.fromEntries(edits) };
}

export function usePrediction(question: Question, enabled: boolean) {
  const request = { ...inModel(question.model.id), body: bodyOf(question) };
  return useQuery({
    queryKey: ['prediction', ...keyOf(question)],
    queryFn: ({ signal }) =>
      unwrap(api.POST('/api/models/{model_id}/predictions', { ...request, signal })),
    enabled,
  });
}

export interface Answer {
  side: Side;
  explanation: UseQueryResult<Schema<'Explanation'>>;
  /** The joint difference of each user rule. */
  userRules: UseQueryResult<number>[];
}

/** Explain each side. Slow calls wait until the row has a prediction and the typing has paused. */
export function useAnswers(sides: Side[], userRules: string[][], predicted: boolean): Answer[] {
  const typed = JSON.stringify(sides.at(-1)?.edits);
  const [settled] = useDebouncedValue(typed, TYPING_PAUSE_MS);
  const ready = (side: Side) =>
    side.key === 'before' || (predicted && (side.edits.length === 0 || settled === typed));
  const request = (side: Side) => ({ ...bodyOf(side), for_class: side.forClass });

  const explanations = useQueries({
    queries: sides.map((side) => ({
      queryKey: ['explanation', ...keyOf(side), side.forClass],
      queryFn: ({ signal }: { signal: AbortSignal }) =>
        unwrap(
          api.POST('/api/models/{model_id}/explanations', {
            ...inModel(side.model.id),
            body: request(side),
            signal,
          }),
        ),
      enabled: ready(side),
    })),
  });

  const differences = useQueries({
    queries: sides.flatMap((side) =>
      userRules.map((rule) => ({
        queryKey: ['difference', ...keyOf(side), side.forClass, rule],
        queryFn: async ({ signal }: { signal: AbortSignal }) => {
          // An attribute that a model does not read adds nothing to a joint difference.
          const attributes = rule.filter((name) => side.model.features.includes(name));
          if (attributes.length === 0) return 0;
          const call = api.POST('/api/models/{model_id}/differences', {
            ...inModel(side.model.id),
            body: { ...request(side), attributes },
            signal,
          });
          return (await unwrap(call)).difference;
        },
        enabled: ready(side),
      })),
    ),
  });

  return sides.map((side, index) => ({
    side,
    explanation: explanations[index] as Answer['explanation'],
    userRules: differences.slice(index * userRules.length, (index + 1) * userRules.length),
  }));
}
