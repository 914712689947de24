import { Autocomplete, Group, SegmentedControl, Select, Textarea, TextInput } from '@mantine/core';
import { useState } from 'react';

import type { Schema } from '@/lib/api';

import { cellText, controlFor, MISSING, optionsOf } from './fields';
import type { Cell } from './selection';
import { ValueSlider } from './value-slider';

interface Props {
  column: Schema<'Column'>;
  /** Undefined until a new row is given a value. */
  value: Cell | undefined;
  /** The id of the text that says what is wrong with the value. */
  problemId: string | undefined;
  /** `continued`: more typing or dragging within one change. */
  onChange: (value: Cell, continued: boolean) => void;
}

export function ValueControl({ column, value, problemId, onChange }: Props) {
  const [started, setStarted] = useState(false);
  const text = cellText(value ?? null);
  const options = optionsOf(column);
  const listed = text === '' || options.includes(text) ? options : [...options, text];
  // Mantine looks options up in a plain object, where a category named "constructor" would clash.
  const choice = {
    data: listed.map((label, index) => ({ value: String(index), label })),
    onChange: (index: string | null) => onChange(listed[Number(index)] ?? null, false),
  };
  const named = { size: 'xs', 'aria-label': column.name, 'aria-errormessage': problemId };
  const input = {
    ...named,
    error: problemId !== undefined,
    placeholder: value === null ? MISSING : undefined,
    onBlur: () => setStarted(false),
  };
  // What is typed goes to the server as text, so that one parser judges it everywhere.
  const type = (typed: string) => {
    onChange(typed === '' ? null : typed, started);
    setStarted(true);
  };

  switch (controlFor(column)) {
    case 'buttons':
      return (
        <SegmentedControl
          {...named}
          fullWidth
          transitionDuration={0}
          {...choice}
          value={String(listed.indexOf(text))}
        />
      );
    case 'list':
      return (
        <Select
          {...input}
          searchable
          allowDeselect={false}
          {...choice}
          value={text === '' ? null : String(listed.indexOf(text))}
        />
      );
    case 'date':
      return (
        <TextInput
          {...input}
          type="date"
          value={text.slice(0, 10)}
          onChange={(event) => type(event.currentTarget.value)}
        />
      );
    case 'text':
      if (column.kind === 'text') {
        return (
          <Textarea
            {...input}
            autosize
            maxRows={8}
            my={4}
            value={text}
            onChange={(event) => type(event.currentTarget.value)}
          />
        );
      }
      return <Autocomplete {...input} data={options} limit={20} value={text} onChange={type} />;
    case 'slider':
      return (
        <Group gap={8} wrap="nowrap">
          <TextInput
            {...input}
            w={84}
            inputMode="decimal"
            value={text}
            onChange={(event) => type(event.currentTarget.value)}
          />
          <ValueSlider column={column} text={text} onSlide={onChange} />
        </Group>
      );
  }
}
