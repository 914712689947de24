import { Badge, CloseButton, Group, Text, Title } from '@mantine/core';

import type { Schema } from '@/lib/api';
import { formatPercent } from '@/lib/format';

import type { Answer } from './queries';
import { useIsTrainingRow } from './subject';
import { outcomeText } from './verdict';

interface Props {
  answer: Answer;
  onRemove: () => void;
}

export function sideTitle({ explanation: { data } }: Answer): string {
  if (!data) return 'Why…';
  if (data.for_class === null) return `Why ${outcomeText(data.predicted)}?`;
  return `Why ${data.for_class === data.predicted ? '' : 'not '}“${data.for_class}”?`;
}

function outcome({ predicted, for_class, probability }: Schema<'Explanation'>): string {
  const said = `Predicts ${outcomeText(predicted)}`;
  if (for_class === null) return `${said}.`;
  const share = formatPercent(probability);
  return for_class === predicted
    ? `${said}, with ${share}.`
    : `${said}; ${for_class} has ${share}.`;
}

export function SideHeading({ answer, onRemove }: Props) {
  const { side } = answer;
  const { data } = answer.explanation;
  const trained = useIsTrainingRow(side.model, side.position);
  return (
    <div>
      <Group gap="xs" wrap="nowrap" h={22}>
        {side.tag && <Badge maw="50%">{side.tag}</Badge>}
        <Title order={3} size="h4" flex={1} lineClamp={1}>
          {sideTitle(answer)}
        </Title>
        {side.comparison && (
          <CloseButton size="sm" aria-label="Remove from the comparison" onClick={onRemove} />
        )}
      </Group>
      <Text size="xs" c="dimmed" mt={2} mih="1lh">
        {data && outcome(data)}
        {data && trained && ' Trained on this row.'}
      </Text>
    </div>
  );
}
