import {
  ActionIcon,
  Anchor,
  Box,
  Group,
  Text,
  useComputedColorScheme,
  useMantineColorScheme,
} from '@mantine/core';
import { IconMoon, IconSun } from '@tabler/icons-react';
import { Suspense, useEffect, type ReactNode } from 'react';
import { Link, Outlet, useLocation } from 'react-router';

import { Loading } from '@/components/loading';
import { UserMenu } from '@/features/account/user-menu';

import { ErrorBoundary } from './error-boundary';
import logo from './logo.svg';
import classes from './shell.module.css';

export function PageBody() {
  return (
    <Frame>
      <Outlet />
    </Frame>
  );
}

interface FrameProps {
  /** What the header holds between the logo and the colour scheme switch. */
  navigation?: ReactNode;
  children: ReactNode;
}

export function Frame({ navigation, children }: FrameProps) {
  const { pathname } = useLocation();
  useEffect(() => {
    scrollTo(0, 0);
  }, [pathname]);
  return (
    <>
      <header className={classes.bar}>
        <Group className={classes.width} mih={48} gap="md" wrap="nowrap">
          <Anchor component={Link} to="/" c="inherit" underline="never" flex="none">
            <Group gap={8}>
              <img src={logo} alt="" width={24} height={24} />
              <Text fw={650}>whywhere</Text>
            </Group>
          </Anchor>
          <Box flex={1} miw={0}>
            {navigation}
          </Box>
          <Group gap={4} wrap="nowrap">
            <SchemeSwitch />
            <UserMenu />
          </Group>
        </Group>
      </header>
      <Box component="main" className={classes.width} py="lg">
        <ErrorBoundary key={pathname}>
          <Suspense fallback={<Loading />}>{children}</Suspense>
        </ErrorBoundary>
      </Box>
    </>
  );
}

function SchemeSwitch() {
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme() === 'dark' ? 'light' : 'dark';
  return (
    <ActionIcon
      variant="subtle"
      color="gray"
      size="lg"
      aria-label={`Switch to ${other} colours`}
      onClick={() => setColorScheme(other)}
    >
      {other === 'dark' ? <IconMoon size={18} /> : <IconSun size={18} />}
    </ActionIcon>
  );
}
