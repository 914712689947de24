import { useQuery } from '@tanstack/react-query';

import { api, unwrap, type Schema } from './api';
import { plural } from './format';
import { useSession } from './session';
import { useNumberParam } from './url-state';

export type Project = Schema<'Project'>;

export const VIEWER_REASON = 'You are a viewer in this project, so only an editor can change this.';

export function canEdit({ role }: Pick<Project, 'role'>): boolean {
  return role !== 'viewer';
}

export function inProject(id: number) {
  return { params: { path: { project_id: id } } };
}

/** Without accounts there are none to show. */
export function useProjects() {
  return useQuery({
    queryKey: ['projects'],
    queryFn: () => unwrap(api.GET('/api/projects')),
    enabled: useSession().accounts,
    staleTime: 0,
  });
}

export function isPrivate({ members }: Project): boolean {
  return members.length === 1;
}

/** Who can see a project, as told to one of its members. */
export function audience({ members }: Project, userId: number | undefined): string {
  const names = members.filter(({ user }) => user.id !== userId).map(({ user }) => user.name);
  if (names.length === 0) return 'Only you';
  if (names.length === 1) return `You and ${names[0]}`;
  const last = names.length === 2 ? names[1] : plural(names.length - 1, 'other');
  return `You, ${names[0]} and ${last}`;
}

/** The project chosen for new data. Without one, the server picks one that nobody else can see. */
export function useDestination() {
  const [id, choose] = useNumberParam('project');
  const open = useProjects().data?.filter(canEdit) ?? [];
  return { open, chosen: open.find((project) => project.id === id), choose };
}
