import { Button } from '@mantine/core';

import { Empty } from '@/components/empty';
import { Panel } from '@/components/panel';
import type { Schema } from '@/lib/api';
import { plural } from '@/lib/format';
import { useSetParams } from '@/lib/url-state';

import { typicalValue } from './fields';
import { listParam, type Edits } from './selection';

interface Props {
  edits: Edits;
  blank: Schema<'Column'>[];
}

/** A new row is explained once each attribute has a value, or has been marked as missing. */
export function UnfinishedRow({ edits, blank }: Props) {
  const setParams = useSetParams();
  const names = blank.slice(0, 5).map(({ name }) => name);
  const fill = () => {
    const typical = blank.map((column) => [column.name, typicalValue(column)]);
    setParams({ edits: listParam([...edits, ...typical]), panel: 'edit' }, { push: true });
  };
  return (
    <Panel>
      <Empty
        title={`${plural(blank.length, 'value')} to go`}
        hint={`The new row still needs ${names.join(', ')}${blank.length > names.length ? ' and more' : ''}.`}
      >
        <Button variant="light" onClick={fill}>
          Fill in typical values
        </Button>
      </Empty>
    </Panel>
  );
}
