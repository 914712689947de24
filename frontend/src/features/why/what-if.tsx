import { Button, Group, Text, TextInput } from '@mantine/core';
import { IconSearch } from '@tabler/icons-react';
import { useState } from 'react';

import { ApiError } from '@/lib/api';
import { plural } from '@/lib/format';
import { useSetParams } from '@/lib/url-state';
import { useWorkspace } from '@/lib/workspace';

import { withEdit } from './fields';
import { listParam, NEW_ROW, type Edits } from './selection';
import type { Subject } from './subject';
import { ValueField } from './value-field';
import classes from './why.module.css';

const MANY_FIELDS = 20;
const MOST_FIELDS = 60;

interface Props {
  subject: Subject;
  attributes: string[];
  /** Why the row has no prediction. */
  error: Error | null;
}

export function WhatIf({ subject: { row, edits }, attributes, error }: Props) {
  const { dataset } = useWorkspace();
  const setParams = useSetParams();
  const [sought, setSought] = useState('');
  const values = new Map(edits);
  const faulty = error instanceof ApiError ? error.column : null;
  const save = (next: Edits, push = true) =>
    setParams({ row: row?.position ?? NEW_ROW, edits: listParam(next) }, { push });

  const fields = dataset.columns
    .map((column, index) => ({ column, original: row?.cells[index] }))
    .filter(({ column: { name } }) => attributes.includes(name) || values.has(name))
    .filter(({ column: { name } }) => name.toLowerCase().includes(sought.toLowerCase()));
  const shown = fields.filter(
    ({ column: { name } }, place) => place < MOST_FIELDS || values.has(name) || name === faulty,
  );

  return (
    <>
      <Group gap="xs" px="md" py="xs" wrap="nowrap">
        <Text size="xs" c="dimmed" flex={1}>
          {row ? 'Change any value and watch the prediction.' : 'Give each attribute a value.'}
        </Text>
        <Button size="xs" variant="default" disabled={edits.length === 0} onClick={() => save([])}>
          {row ? 'Reset all' : 'Clear all'}
        </Button>
      </Group>
      <div className={classes.fields}>
        {attributes.length > MANY_FIELDS && (
          <TextInput
            type="search"
            size="xs"
            mx="md"
            mb="xs"
            aria-label="Find an attribute"
            placeholder="Find an attribute"
            leftSection={<IconSearch size={14} />}
            value={sought}
            onChange={(event) => setSought(event.currentTarget.value)}
          />
        )}
        {shown.map(({ column, original }) => (
          <ValueField
            key={column.name}
            column={column}
            original={original}
            edit={values.get(column.name)}
            problem={column.name === faulty ? error?.message : undefined}
            onChange={(value, continued) =>
              save(withEdit(edits, column.name, value, original), !continued)
            }
          />
        ))}
        {shown.length < fields.length && (
          <Text size="xs" c="dimmed" px="md" py="xs">
            Search by name for {plural(fields.length - shown.length, 'more attribute')}.
          </Text>
        )}
      </div>
    </>
  );
}
