import { Button } from '@mantine/core';
import { IconAdjustmentsHorizontal } from '@tabler/icons-react';

import { useSetParams } from '@/lib/url-state';

import { listParam, NEW_ROW, type Edits } from './selection';
import type { Question } from './sides';

/** Load changes into the what-if editor, beside the row's explanation before and after. */
export function TryButton({ question, changes }: { question: Question; changes: Edits }) {
  const setParams = useSetParams();
  const edits = listParam([...new Map([...question.edits, ...changes])]);
  const row = question.position ?? NEW_ROW;
  return (
    <Button
      size="compact-xs"
      variant="light"
      flex="none"
      leftSection={<IconAdjustmentsHorizontal size={14} />}
      onClick={() => setParams({ row, edits, panel: 'edit', method: 'lace' }, { push: true })}
    >
      Try in What if
    </Button>
  );
}
