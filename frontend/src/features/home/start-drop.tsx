import { Stack } from '@mantine/core';
import { useState } from 'react';
import { useNavigate } from 'react-router';

import { FileDrop } from '@/components/file-drop';
import { Problem } from '@/components/problem';
import { useUploader } from '@/lib/uploads';

import { sortDropped } from './dropped-files';

export function StartDrop() {
  const navigate = useNavigate();
  const [waitingModel, setWaitingModel] = useState<File>();
  const [unclear, setUnclear] = useState(false);
  const uploader = useUploader(([table, model]) => {
    void navigate(`/import/${table?.id}${model ? `?attach=${model.id}` : ''}`);
  });

  function take(files: File[]) {
    const dropped = sortDropped(files);
    setUnclear(dropped === null);
    const model = dropped?.model ?? waitingModel;
    if (dropped?.table) uploader.send(model ? [dropped.table, model] : [dropped.table]);
    else setWaitingModel(model);
  }

  return (
    <Stack gap="xs">
      <FileDrop
        title={
          waitingModel
            ? `Now drop the table that goes with ${waitingModel.name}`
            : 'Drop a table here, or click to choose one'
        }
        hint={
          waitingModel
            ? 'CSV, TSV, Excel, Parquet or ARFF, with the columns that the model takes.'
            : 'CSV, TSV, Excel, Parquet or ARFF. Add your model with it (pickle, joblib, skops, ONNX, XGBoost or LightGBM), or train one later.'
        }
        uploader={uploader}
        onDrop={take}
      />
      {unclear && <Problem error={{ message: 'Drop one table, or one table and one model.' }} />}
    </Stack>
  );
}
