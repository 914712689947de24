import { SaveFinding } from '@/components/save-finding';
import type { Schema } from '@/lib/api';
import { formatCell, formatPercent } from '@/lib/format';
import { useTextParam } from '@/lib/url-state';

import { useChosenClass } from './class-select';
import { headline } from './headline';
import { useAnswers } from './queries';
import { NEW_ROW } from './selection';
import type { Question } from './sides';
import { subjectName, type Subject } from './subject';
import { outcomeText } from './verdict';

interface Props {
  question: Question;
  subject: Subject;
  prediction: Schema<'Prediction'> | undefined;
}

function verdictText(subject: Subject, { predicted, probabilities }: Schema<'Prediction'>): string {
  const { row, edits } = subject;
  const values = edits.map(([name, value]) => `${name} = ${formatCell(value)}`).join(', ');
  const share = new Map(Object.entries(probabilities)).get(String(predicted));
  return [
    subjectName(subject),
    values && `, with ${values},`,
    ` is predicted ${outcomeText(predicted)}`,
    share == null ? '' : ` (${formatPercent(share)})`,
    values || row?.actual == null ? '.' : `; the true outcome is ${outcomeText(row.actual)}.`,
  ].join('');
}

export function SaveExplanation({ question, subject, prediction }: Props) {
  const forClass = useChosenClass(question.model);
  const [method] = useTextParam('method');
  // It only listens: the explanation is asked for by the panel that shows it.
  const [answer] = useAnswers([{ ...question, key: 'main', tag: null, forClass }], [], false);
  const lace = (method ?? 'lace') === 'lace' ? answer?.explanation : undefined;
  const about = forClass === null ? '' : `As for the class ${forClass}: `;
  const reasons = lace?.data ? ` ${about}${headline(lace.data)}` : '';
  return (
    <SaveFinding
      kind="explanation"
      statement={
        prediction && !lace?.isLoading ? verdictText(subject, prediction) + reasons : undefined
      }
      view={{ row: question.position ?? NEW_ROW }}
    />
  );
}
