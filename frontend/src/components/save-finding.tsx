import { Button } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { IconBookmark } from '@tabler/icons-react';
import { useState } from 'react';

import { api, unwrap, type Schema } from '@/lib/api';
import { inDataset } from '@/lib/queries';
import { changedSearch, type ParamChanges } from '@/lib/url-state';
import { PREDICTION_COLUMN, useWorkspace } from '@/lib/workspace';

import { NoteDialog } from './note-dialog';

// The server takes 2,000 characters, and the source needs some of them.
const LONGEST_STATEMENT = 1500;

interface Props {
  kind: Schema<'NewFinding'>['kind'];
  /** The finding in words, with its numbers. Undefined while they are on their way. */
  statement: string | undefined;
  /** The column that is measured, if the finding is not about predictions. */
  score?: string | null;
  /** The choices that the URL may leave to defaults, which can change. */
  view: ParamChanges;
}

export function SaveFinding({ kind, statement, score, view }: Props) {
  const { dataset, model } = useWorkspace();
  const [draft, setDraft] = useState<Schema<'NewFinding'> | null>(null);

  function source() {
    if (score != null) return `Values from the column “${score}”.`;
    const { threshold } = model ?? dataset.setup;
    const name = model ? `the model “${model.name}”` : `the column “${dataset.setup.prediction}”`;
    return `Predictions from ${name}${threshold == null ? '' : `, at threshold ${threshold}`}.`;
  }

  function start(text: string) {
    const shown = text.length > LONGEST_STATEMENT ? `${text.slice(0, LONGEST_STATEMENT)}…` : text;
    const modelId = (score == null ? model?.id : undefined) ?? PREDICTION_COLUMN;
    setDraft({
      kind,
      title: `${shown}\n${source()}`,
      view: changedSearch({ ...view, model: modelId }),
    });
  }

  async function save(body: Schema<'NewFinding'>) {
    const request = { ...inDataset(dataset.id), body };
    await unwrap(api.POST('/api/datasets/{dataset_id}/saved-findings', request));
    notifications.show({ color: 'teal', message: 'Saved. You will find it in the Saved tab.' });
  }

  return (
    <>
      <Button
        size="xs"
        variant="default"
        leftSection={<IconBookmark size={14} />}
        aria-label={`Save this ${kind}`}
        disabled={statement === undefined}
        onClick={() => statement && start(statement)}
      >
        Save
      </Button>
      {draft && (
        <NoteDialog
          title={`Save this ${kind}`}
          finding={draft.title}
          onSubmit={(note) => save({ ...draft, note })}
          onClose={() => setDraft(null)}
        />
      )}
    </>
  );
}
