import { ActionIcon, Text, Tooltip } from '@mantine/core';
import { IconArrowBackUp, IconCircleOff } from '@tabler/icons-react';
import { useId } from 'react';

import type { Schema } from '@/lib/api';

import { cellText, MISSING } from './fields';
import type { Cell } from './selection';
import { ValueControl } from './value-control';
import classes from './why.module.css';

interface Props {
  column: Schema<'Column'>;
  /** Undefined in a new row. */
  original: Cell | undefined;
  edit: Cell | undefined;
  problem: string | undefined;
  onChange: (value: Cell | undefined, continued?: boolean) => void;
}

export function ValueField({ column, original, edit, problem, onChange }: Props) {
  const problemId = useId();
  const changed = original !== undefined && edit !== undefined;
  const value = edit === undefined ? original : edit;
  const action = changed ? `Reset ${column.name}` : `Make ${column.name} missing`;
  return (
    <div className={classes.field} data-changed={changed || undefined}>
      <div>
        <Text size="sm" fw={changed ? 600 : undefined} truncate title={column.name}>
          {column.name}
        </Text>
        {(changed || value === null) && (
          <Text size="xs" c="dimmed" truncate>
            {value === null && (changed ? 'missing, ' : 'missing')}
            {changed && `was ${cellText(original) || MISSING}`}
          </Text>
        )}
      </div>
      <ValueControl {...{ column, value, onChange }} problemId={problem && problemId} />
      <Tooltip label={action}>
        <ActionIcon
          variant="subtle"
          color={changed ? undefined : 'gray'}
          size="sm"
          aria-label={action}
          disabled={!changed && value === null}
          onClick={() => onChange(changed ? undefined : null)}
        >
          {changed ? <IconArrowBackUp size={16} /> : <IconCircleOff size={14} />}
        </ActionIcon>
      </Tooltip>
      {problem && (
        <Text id={problemId} role="alert" size="xs" className={classes.fieldProblem}>
          {problem}
        </Text>
      )}
    </div>
  );
}
