import { Anchor, Progress } from '@mantine/core';
import { useState } from 'react';

import type { Schema } from '@/lib/api';
import { formatPercent } from '@/lib/format';

import classes from './why.module.css';

const FEW_CLASSES = 3;

type Prediction = Schema<'Prediction'>;

interface Props {
  labels: string[];
  now: Prediction | undefined;
  /** The prediction for the row as it was, if it has been edited. */
  before: Prediction | undefined;
}

export function Probabilities({ labels, now, before }: Props) {
  const [all, setAll] = useState(false);
  const share = (of: Prediction | undefined, label: string) => of?.probabilities[label];
  const peak = (label: string) => Math.max(share(now, label) ?? 0, share(before, label) ?? 0);
  // Two classes keep their places, so that an edit moves bars and not lines.
  const ranked = labels.length > 2 ? labels.toSorted((a, b) => peak(b) - peak(a)) : labels;
  return (
    <div>
      <table className={classes.probabilities} aria-label="Probabilities">
        <tbody>
          {(all ? ranked : ranked.slice(0, FEW_CLASSES)).map((label) => (
            <tr key={label} data-predicted={label === now?.predicted || undefined}>
              <th scope="row" title={label}>
                {label}
              </th>
              <td width="100%" aria-hidden>
                <Progress
                  value={100 * (share(now, label) ?? 0)}
                  color={label === now?.predicted ? undefined : 'gray.5'}
                />
              </td>
              {before && <td className={classes.was}>{formatPercent(share(before, label))} →</td>}
              <td>{formatPercent(share(now, label))}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {labels.length > FEW_CLASSES && (
        <Anchor component="button" size="xs" display="block" ml="auto" onClick={() => setAll(!all)}>
          {all ? 'Fewer classes' : `All ${labels.length} classes`}
        </Anchor>
      )}
    </div>
  );
}
