import { Stack } from '@mantine/core';
import { useState } from 'react';
import { useNavigate } from 'react-router';

import { DestinationSelect } from '@/components/destination-select';
import { FileDrop } from '@/components/file-drop';
import { Problem } from '@/components/problem';
import { useUploader } from '@/lib/uploads';
import { changedSearch } from '@/lib/url-state';

import { sortDropped } from './dropped-files';

export function StartDrop() {
  const navigate = useNavigate();
  const [waitingModel, setWaitingModel] = useState<File>();
  const [unclear, setUnclear] = useState(false);
  const uploader = useUploader(([table, model]) => {
    void navigate({
      pathname: `/import/${table?.id}`,
      search: changedSearch({ attach: model?.id ?? null }),
    });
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
      <DestinationSelect />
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
