import { NumberInput, Text, type NumberInputProps } from '@mantine/core';
import { useState, type ReactNode } from 'react';

import { Help } from '@/components/help';

export function FieldLabel({ label, help }: { label: string; help?: ReactNode }) {
  return (
    <Text span inherit>
      {label} {help && <Help>{help}</Help>}
    </Text>
  );
}

interface Props extends Pick<NumberInputProps, 'w' | 'size' | 'placeholder' | 'leftSection'> {
  label: string;
  help?: ReactNode;
  value: number | null;
  /** Null stands for an emptied field. */
  onCommit: (value: number | null) => void;
  /** The value is a share, typed in hundredths with this unit. */
  hundredths?: '%' | 'pp';
  whole?: boolean;
  /** Returns what is wrong with a value, if anything. */
  check?: (value: number) => string | false;
  /** Commit at every key stroke, rather than on Enter or on leaving the field. */
  live?: boolean;
}

export const notNegative = (value: number) => value < 0 && '0 or more';
export const atLeastOne = (value: number) => value < 1 && '1 or more';
export const aShare = (value: number) => !(value > 0 && value <= 1) && 'Above 0, up to 100';

// 0.07 * 100 is 7.000000000000001.
const tidy = (value: number) => Number(value.toPrecision(12));

export function NumberField(props: Props) {
  const { label, help, value, onCommit, hundredths, whole, check, live, ...input } = props;
  const [draft, setDraft] = useState<string | number | null>(null);
  const scale = hundredths ? 100 : 1;
  const read = (typed: string | number) => (typed === '' ? null : tidy(Number(typed) / scale));

  function problemOf(typed: string | number) {
    const number = read(typed);
    return number !== null && (Number.isNaN(number) ? 'Type a number' : check?.(number));
  }

  function commit(typed: string | number | null) {
    if (typed !== null && !problemOf(typed) && read(typed) !== value) onCommit(read(typed));
  }

  function leave() {
    commit(draft);
    setDraft(null);
  }

  return (
    <NumberInput
      {...input}
      label={<FieldLabel label={label} help={help} />}
      aria-label={label}
      value={draft ?? (value === null ? '' : tidy(value * scale))}
      error={draft !== null && problemOf(draft)}
      allowDecimal={!whole}
      allowedDecimalSeparators={['.', ',']}
      rightSection={<Text size="xs">{hundredths}</Text>}
      rightSectionWidth={hundredths ? 28 : 4}
      rightSectionPointerEvents="none"
      onValueChange={({ value: typed }, { source }) => {
        // The input also reports values that it is given, such as after the back button.
        if (source === 'prop') return;
        setDraft(typed);
        if (live) commit(typed);
      }}
      onBlur={leave}
      onKeyDown={({ key }) => key === 'Enter' && !(draft !== null && problemOf(draft)) && leave()}
    />
  );
}
