import { CloseButton, Group, Select, Switch, Text } from '@mantine/core';
import { IconArrowsHorizontal, IconLock } from '@tabler/icons-react';
import { Fragment } from 'react';

import type { Schema } from '@/lib/api';
import { useWorkspace } from '@/lib/workspace';

import { optionsOf } from './fields';
import classes from './methods.module.css';
import { Choices, Ends } from './wish-fields';
import type { Wishes } from './wishes';

function Label({ children, nested }: { children: string; nested?: boolean }) {
  return (
    <Text size="sm" fw={nested ? 400 : 500} pl={nested ? 'sm' : 0} truncate title={children}>
      {children}
    </Text>
  );
}

export function WishControls({ model, wishes }: { model: Schema<'Model'>; wishes: Wishes }) {
  const { columns } = useWorkspace().dataset;
  const { bounds, setBounds, wanted } = wishes;
  const unbounded = model.features.filter((name) => bounds.every(([other]) => other !== name));
  const limit = (name: string, values: string[]) =>
    setBounds([...new Map([...bounds, [name, values]])]);
  return (
    <div className={classes.wishes}>
      {model.task === 'regression' && (
        <>
          <Label>Wanted</Label>
          <Ends name="prediction" type="number" ends={wishes.range} onChange={wishes.setRange} />
        </>
      )}
      {wishes.classes.length > 1 && (
        <>
          <Label>Wanted</Label>
          <Select
            size="xs"
            aria-label="Wanted class"
            allowDeselect={false}
            data={['Any other class', ...wishes.classes].map((label, index) => ({
              value: String(index - 1),
              label,
            }))}
            value={String(wanted === null ? -1 : wishes.classes.indexOf(wanted))}
            onChange={(index) => wishes.setClass(wishes.classes[Number(index)] ?? null)}
          />
        </>
      )}
      <Label>Locked</Label>
      <Choices
        aria-label="Locked attributes"
        placeholder="Attributes that must not change"
        leftSection={<IconLock size={14} />}
        options={model.features}
        chosen={wishes.locks}
        onChange={wishes.setLocks}
      />
      <Label>Bounded</Label>
      <Select
        key={bounds.length}
        size="xs"
        searchable
        aria-label="Add a bound"
        placeholder="Add an attribute that must stay within limits"
        leftSection={<IconArrowsHorizontal size={14} />}
        data={unbounded.map((label, index) => ({ value: String(index), label }))}
        value={null}
        onChange={(index) => limit(unbounded[Number(index)] ?? '', [])}
      />
      {bounds.map(([name, values]) => {
        const column = columns.find((candidate) => candidate.name === name);
        const onChange = (next: string[]) => limit(name, next);
        const type = column?.kind === 'date' ? 'date' : column?.minimum == null ? null : 'number';
        return (
          <Fragment key={name}>
            <Label nested>{name}</Label>
            <Group gap={8} wrap="nowrap">
              {type ? (
                <Ends ends={values} {...{ name, type, onChange }} />
              ) : (
                <Choices
                  aria-label={`Allowed values of ${name}`}
                  flex={1}
                  placeholder="Allowed values"
                  options={column ? optionsOf(column) : []}
                  chosen={values}
                  onChange={onChange}
                />
              )}
              <CloseButton
                size="sm"
                aria-label={`Remove the bound on ${name}`}
                onClick={() => setBounds(bounds.filter(([other]) => other !== name))}
              />
            </Group>
          </Fragment>
        );
      })}
      <Switch
        size="xs"
        style={{ gridColumn: 2 }}
        label="Also show ways with one change more"
        checked={wishes.more}
        onChange={(event) => wishes.setMore(event.currentTarget.checked)}
      />
    </div>
  );
}
