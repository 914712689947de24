import { Fragment } from 'react';

import { formatItem } from '@/lib/format';

import classes from './why.module.css';

/** A condition in words. LORE's may also exclude values. */
export function conditionText(attribute: string, label: string): string {
  if (label.startsWith('≠')) return `${attribute} ≠ ${label.slice(1)}`;
  if (label.startsWith('∉')) return `${attribute} not in ${label.slice(1)}`;
  return formatItem(attribute, label);
}

interface Props {
  pattern: Record<string, string>;
  outcome: string;
}

export function Statement({ pattern, outcome }: Props) {
  const conditions = Object.entries(pattern);
  return (
    <p className={classes.statement}>
      {conditions.map(([attribute, value], place) => (
        <Fragment key={attribute}>
          <span>
            <small>{place === 0 ? 'IF' : 'AND'}</small> {conditionText(attribute, value)}
          </span>{' '}
        </Fragment>
      ))}
      <span>
        <small>{conditions.length > 0 ? 'THEN' : 'ALWAYS'}</small> <b>{outcome}</b>
      </span>
    </p>
  );
}
