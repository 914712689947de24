import { Button } from '@mantine/core';
import { Link } from 'react-router';

import { Empty } from '@/components/empty';

export function NotFound() {
  return (
    <Empty
      title="There is nothing here"
      hint="The link is mistyped, or what it showed was deleted."
    >
      <Button component={Link} to="/">
        Go to the datasets
      </Button>
    </Empty>
  );
}
