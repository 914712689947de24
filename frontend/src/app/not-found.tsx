import { Button } from '@mantine/core';
import { Link } from 'react-router';

import { Empty } from '@/components/empty';
import { useSession } from '@/lib/session';

const home = (
  <Button component={Link} to="/">
    Go to the datasets
  </Button>
);

export function NotFound() {
  return (
    <Empty
      title="There is nothing here"
      hint="The link is mistyped, or what it showed was deleted."
    >
      {home}
    </Empty>
  );
}

/** The server does not tell a dataset that is gone from one that is not shared. */
export function NoDataset() {
  const { user } = useSession();
  if (!user) return <NotFound />;
  return (
    <Empty
      title="You cannot open this dataset"
      hint={`It is in a project that is not shared with you, or it was deleted. Ask whoever sent the link to add ${user.name} to the project.`}
    >
      {home}
    </Empty>
  );
}
