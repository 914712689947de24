import { useRef } from 'react';

import { Dialog } from '@/components/dialog';
import { FileDrop } from '@/components/file-drop';
import { discardUpload, useUploader } from '@/lib/uploads';

import { MappingForm } from './mapping-form';

interface Props {
  uploadId: number | null;
  onUpload: (uploadId: number | null) => void;
  onClose: () => void;
}

export function AttachDialog({ uploadId, onUpload, onClose }: Props) {
  const uploader = useUploader(([upload]) => onUpload(upload?.id ?? null));
  // A job that goes on after the dialog has closed still needs the file.
  const handedOver = useRef<number>(null);
  function discard() {
    if (uploadId !== null && uploadId !== handedOver.current) discardUpload(uploadId);
  }
  return (
    <Dialog
      size={780}
      title={uploadId === null ? 'Upload a model' : 'Check how the model fits the table'}
      closeOnClickOutside={false}
      onClose={() => {
        discard();
        onClose();
      }}
    >
      {uploadId === null ? (
        <FileDrop
          title="Drop a model here, or click to choose one"
          hint="A pickle, joblib, cloudpickle, skops or ONNX file, or XGBoost’s or LightGBM’s own format. Save the whole pipeline, so that it takes the table’s raw columns."
          uploader={uploader}
          onDrop={(files) => uploader.send(files.slice(0, 1))}
        />
      ) : (
        <MappingForm
          key={uploadId}
          uploadId={uploadId}
          onStart={() => (handedOver.current = uploadId)}
          onDone={onClose}
          onReplace={() => {
            discard();
            onUpload(null);
          }}
        />
      )}
    </Dialog>
  );
}
