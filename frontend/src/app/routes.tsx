import { lazy, type ComponentType } from 'react';
import { Route, Routes } from 'react-router';

import { DatasetLayout } from './dataset-layout';
import { SignedIn, WithSession } from './gates';
import { NotFound } from './not-found';
import { PageBody } from './shell';

function page<Name extends string>(load: () => Promise<Record<Name, ComponentType>>, name: Name) {
  return lazy<ComponentType>(async () => ({ default: (await load())[name] }));
}

const Home = page(() => import('@/features/home/home-page'), 'HomePage');
const Import = page(() => import('@/features/import/import-page'), 'ImportPage');
const Dataset = page(() => import('@/features/dataset/dataset-page'), 'DatasetPage');
const Where = page(() => import('@/features/where/where-page'), 'WherePage');
const Why = page(() => import('@/features/why/why-page'), 'WhyPage');
const Fairness = page(() => import('@/features/fairness/fairness-page'), 'FairnessPage');
const Model = page(() => import('@/features/model/model-page'), 'ModelPage');
const Saved = page(() => import('@/features/saved/saved-page'), 'SavedPage');
const Welcome = page(() => import('@/features/account/welcome-page'), 'WelcomePage');
const Admin = page(() => import('@/features/admin/admin-page'), 'AdminPage');

export function AppRoutes() {
  return (
    <Routes>
      <Route element={<WithSession />}>
        <Route element={<PageBody />}>
          <Route path="welcome" element={<Welcome />} />
        </Route>
        <Route element={<SignedIn />}>
          <Route element={<PageBody />}>
            <Route index element={<Home />} />
            <Route path="import/:uploadId" element={<Import />} />
            <Route path="admin" element={<Admin />} />
            <Route path="*" element={<NotFound />} />
          </Route>
          <Route path="datasets/:datasetId" element={<DatasetLayout />}>
            <Route index element={<Dataset />} />
            <Route path="where" element={<Where />} />
            <Route path="why" element={<Why />} />
            <Route path="fairness" element={<Fairness />} />
            <Route path="model" element={<Model />} />
            <Route path="saved" element={<Saved />} />
          </Route>
        </Route>
      </Route>
    </Routes>
  );
}
