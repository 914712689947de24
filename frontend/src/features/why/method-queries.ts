import { useDebouncedValue } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';

import { api, unwrap, type Schema } from '@/lib/api';
import { inModel } from '@/lib/queries';

import { bodyOf, keyOf, TYPING_PAUSE_MS } from './queries';
import type { Question } from './sides';

/** Ask once the typing in the what-if editor has paused. */
function useAnswer<Options extends object, Answer>(
  name: string,
  question: Question,
  options: Options,
  post: (
    request: ReturnType<typeof inModel> & {
      body: ReturnType<typeof bodyOf> & Options;
      signal: AbortSignal;
    },
  ) => Promise<Answer>,
) {
  const typed = JSON.stringify(question.edits);
  const [settled] = useDebouncedValue(typed, TYPING_PAUSE_MS);
  return useQuery({
    queryKey: [name, ...keyOf(question), options],
    queryFn: ({ signal }) =>
      post({ ...inModel(question.model.id), body: { ...bodyOf(question), ...options }, signal }),
    enabled: settled === typed,
  });
}

export function useLime(question: Question, forClass: string | null, words: string | null) {
  return useAnswer('lime', question, { for_class: forClass, words }, (request) =>
    unwrap(api.POST('/api/models/{model_id}/lime', request)),
  );
}

export function useLore(question: Question) {
  return useAnswer('lore', question, {}, (request) =>
    unwrap(api.POST('/api/models/{model_id}/lore', request)),
  );
}

export function useCounterfactuals(question: Question, wishes: Schema<'CounterfactualRequest'>) {
  return useAnswer('counterfactuals', question, wishes, (request) =>
    unwrap(api.POST('/api/models/{model_id}/counterfactuals', request)),
  );
}

export function useComparison(question: Question, forClass: string | null) {
  return useAnswer('comparison', question, { for_class: forClass }, (request) =>
    unwrap(api.POST('/api/models/{model_id}/comparisons', request)),
  );
}
