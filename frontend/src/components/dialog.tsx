import { Modal, type ModalProps } from '@mantine/core';
import { useEffect, useState } from 'react';

/** A menu closes as its dialog opens, so the menu's button stands in for the chosen item. */
function findOpener(): HTMLElement | null {
  const active = document.activeElement as HTMLElement | null;
  const button = active?.closest('[role=menu]')?.getAttribute('aria-labelledby');
  return button ? document.getElementById(button) : active;
}

/** A modal that is open while it is mounted, and then gives the focus back. */
export function Dialog(props: Omit<ModalProps, 'opened'>) {
  const [opener] = useState(findOpener);
  useEffect(() => () => opener?.focus({ preventScroll: true }), [opener]);
  return <Modal opened {...props} />;
}
