import { screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { expect, test, vi } from 'vitest';

import { renderWithApp } from '@/testing/render';

import { ConfusionMatrix } from './confusion-matrix';

test('a cell names its true class first, and an empty one leads nowhere', async () => {
  const onSelect = vi.fn();
  const counts = [
    [5, 2],
    [0, 9],
  ];
  renderWithApp(
    <ConfusionMatrix confusion={{ classes: ['no', 'yes'], counts }} onSelect={onSelect} />,
  );
  await userEvent.click(screen.getByRole('button', { name: 'True no, predicted yes: 2 rows' }));
  expect(onSelect).toHaveBeenCalledWith('no', 'yes');
  expect(screen.queryByRole('button', { name: /True yes, predicted no/ })).toBeNull();
});
