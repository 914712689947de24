import { useMutation } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';

import { api, upload, type Schema } from './api';
import { formatBytes } from './format';
import { useAbout } from './queries';

export function inUpload(id: number) {
  return { params: { path: { upload_id: id } } };
}

/** Free the disk early. A failure does not matter: the server drops uploads after a day. */
export function discardUpload(id: number): void {
  api.DELETE('/api/uploads/{upload_id}', inUpload(id)).catch(() => undefined);
}

export type Uploader = ReturnType<typeof useUploader>;

/** Send files one after another, with progress. If one fails, none is kept. */
export function useUploader(onDone: (uploads: Schema<'Upload'>[]) => void) {
  const limit = useAbout().data?.limits.file_bytes ?? Infinity;
  const [progress, setProgress] = useState({ name: '', share: 0 });
  const controller = useRef<AbortController>(null);
  useEffect(() => () => controller.current?.abort(), []);

  const request = useMutation({
    mutationFn: async (files: File[]) => {
      const large = files.find((file) => file.size > limit);
      if (large) {
        const [size, most] = [large.size, limit].map(formatBytes);
        throw new Error(`${large.name} is ${size}, and this server takes files of up to ${most}.`);
      }
      const { signal } = (controller.current = new AbortController());
      const uploads: Schema<'Upload'>[] = [];
      try {
        for (const file of files) {
          const report = (share: number) => setProgress({ name: file.name, share });
          report(0);
          uploads.push(await upload(file, report, signal));
        }
      } catch (error) {
        uploads.forEach(({ id }) => discardUpload(id));
        throw error;
      }
      return uploads;
    },
  });
  return {
    progress: request.isPending ? progress : null,
    error: request.error?.name === 'AbortError' ? null : request.error,
    send: (files: File[]) => request.mutate(files, { onSuccess: onDone }),
    cancel: () => controller.current?.abort(),
  };
}
